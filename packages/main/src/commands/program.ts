import { escapeControls, hideCredentials, loadEnvFile, messageOf, unknownVariables } from "@longhaul/infra";
import { Command } from "commander";
import { ownPackage } from "../own-package.ts";
import { addAudit } from "./audit/index.ts";
import { addDev } from "./dev.ts";
import { addDoctor } from "./doctor/index.ts";
import { addEncryption } from "./encryption/index.ts";
import { ownFlagsFirst } from "./flags.ts";
import { addInit } from "./init.ts";
import { addKeys } from "./keys.ts";
import { addAgents, addEvents, addSend, addTasks, addUsage } from "./remote/index.ts";
import { addSchedules } from "./schedules/index.ts";
import { addServices } from "./services.ts";
import { printNote } from "./terminal.ts";
import { addTransfer } from "./transfer/index.ts";

/** The commands, as the help lists them. */
const GROUPS: Record<string, ((program: Command) => void)[]> = {
  "Get started:": [addInit, addDev, addSend],
  "Work with a running gateway:": [addTasks, addAgents, addSchedules, addEvents, addUsage],
  "Run in production:": [addServices, addDoctor],
  "Manage keys and data:": [addKeys, addAudit, addEncryption, addTransfer],
};

export async function runProgram(): Promise<void> {
  const program = createProgram();
  await program.parseAsync().catch((error: unknown) => program.error(`error: ${messageOf(error)}`));
}

/** The `longhaul` command, with all its subcommands. */
export function createProgram(): Command {
  const program = new Command("longhaul")
    .description("Runs A2A agents as durable tasks.")
    .version(ownPackage.version)
    .configureHelp(ownFlagsFirst)
    .configureOutput({ outputError: (message, write) => write(escapeControls(hideCredentials(message))) })
    .hook("preAction", (_program, command) => {
      loadEnvFile();
      // `doctor` lists them among its findings.
      if (command.name() === "doctor") return;
      for (const warning of unknownVariables()) printNote(`warning: ${warning}`);
    });

  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  // This comes last, or the subcommands' help would inherit the heading.
  return program.commandsGroup("Get started:").helpCommand(true);
}
