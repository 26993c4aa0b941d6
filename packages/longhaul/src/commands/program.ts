import { hideCredentials, loadEnvFile, unknownVariables } from "@longhaul/platform";
import { Command } from "commander";
import { ownPackage } from "../own-package.ts";
import { addAudit } from "./audit/index.ts";
import { addDev } from "./dev.ts";
import { addDoctor } from "./doctor/index.ts";
import { addInit } from "./init.ts";
import { addKeys } from "./keys.ts";
import { addRemote } from "./remote/index.ts";
import { addServices } from "./services.ts";
import { addTransfer } from "./transfer/index.ts";

/** The `longhaul` command, with all its subcommands. */
export function createProgram(): Command {
  const program = new Command("longhaul")
    .description("Runs A2A agents as durable tasks.")
    .version(ownPackage.version)
    .configureOutput({ outputError: (message, write) => write(hideCredentials(message)) })
    .hook("preAction", () => {
      loadEnvFile();
      for (const warning of unknownVariables()) process.stderr.write(`warning: ${warning}\n`);
    });

  addDev(program);
  addServices(program);
  addRemote(program);
  addDoctor(program);
  addKeys(program);
  addAudit(program);
  addTransfer(program);
  addInit(program);

  return program;
}
