#!/usr/bin/env node
import { hideCredentials, loadEnvFile, unknownVariables } from "@longhaul/platform";
import { Command } from "commander";
import { addAudit } from "./commands/audit/index.ts";
import { addDev } from "./commands/dev.ts";
import { addDoctor } from "./commands/doctor/index.ts";
import { addInit } from "./commands/init.ts";
import { addKeys } from "./commands/keys.ts";
import { addRemote } from "./commands/remote/index.ts";
import { addServices } from "./commands/services.ts";
import { addTransfer } from "./commands/transfer/index.ts";
import { ownPackage } from "./own-package.ts";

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

await program.parseAsync().catch((error: unknown) => {
  program.error(`error: ${error instanceof Error ? error.message : error}`);
});
