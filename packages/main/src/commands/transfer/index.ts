import type { Command } from "commander";
import { withAction } from "../action.ts";
import { withSettings } from "../flags.ts";

const EXIT_CODES = "\nExit codes: 0 done, 1 Redis, the file store or a setting is at fault,";

export function addTransfer(program: Command): void {
  withAction(
    withSettings(program.command("export"), ["storage"])
      .description("Write all tasks, files, agents and API keys to a file")
      .argument("<file>", "A new file, or - for standard output")
      .option("--live", "Export although workers are running, as a backup")
      .option("--no-files", "Leave files out, if the new Redis gets the same file store and prefix"),
    [
      "longhaul export tasks.jsonl",
      "longhaul export --live - | gzip > backup.jsonl.gz",
      "longhaul export - | longhaul import - --redis-url redis://new-host --partitions 8",
    ],
    async () => (await import("./actions.ts")).exportData,
    { handlesClosedOutput: true },
  ).addHelpText("after", `${EXIT_CODES} 2 the file cannot be made, 3 workers are running.`);

  withAction(
    withSettings(program.command("import"), ["storage"])
      .description("Add the contents of an export, with any number of partitions. If it is cut off, run it again")
      .argument("<file>", "What `longhaul export` wrote, or - for standard input")
      .option("--again", "Import an export a second time, and bring back what has gone since"),
    [
      "longhaul import tasks.jsonl --redis-url redis://new-host",
      "longhaul import tasks.jsonl --prefix longhaul-8 --partitions 8",
      "gunzip -c backup.jsonl.gz | longhaul import - --json",
    ],
    async () => (await import("./actions.ts")).importData,
  ).addHelpText("after", `${EXIT_CODES} 2 the file is missing, cut off, damaged, foreign or newer.`);
}
