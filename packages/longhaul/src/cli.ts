#!/usr/bin/env node
import { createProgram } from "./commands/program.ts";

const program = createProgram();
await program.parseAsync().catch((error: unknown) => {
  program.error(`error: ${error instanceof Error ? error.message : error}`);
});
