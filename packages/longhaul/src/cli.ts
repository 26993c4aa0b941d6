#!/usr/bin/env node
import { messageOf } from "@longhaul/platform";
import { createProgram } from "./commands/program.ts";

const program = createProgram();
await program.parseAsync().catch((error: unknown) => {
  program.error(`error: ${messageOf(error)}`);
});
