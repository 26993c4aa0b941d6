import { createReadStream } from "node:fs";
import { open, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Store, Totals } from "@longhaul/store";
import type { Command } from "commander";
import { withSettings } from "./flags.ts";

type Flags = Record<string, unknown>;

const BAD_FILE = 2;
const WORKERS_ARE_LIVE = 3;

// These are imported late, so that help answers without loading them.
const loadStore = (): Promise<typeof import("@longhaul/store")> => import("@longhaul/store");
const loadWithStore = (): Promise<typeof import("./with-store.ts")> => import("./with-store.ts");

class Refusal extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number) {
    super(message);
    this.exitCode = exitCode;
  }
}

const counted = (count: number, what: string): string => `${count} ${what}${count === 1 ? "" : "s"}`;

function describe({ tasks, unfinished, files, agents, apiKeys }: Totals): string {
  return `${counted(tasks, "task")} (${unfinished} unfinished), ${counted(files, "file")}, ${counted(agents, "agent")} and ${counted(apiKeys, "API key")}`;
}

function fileError(doing: string, file: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const cause = error.code === "EEXIST" ? "It exists. Remove it, or name another." : `${error.message}.`;
    throw new Refusal(`Cannot ${doing} ${file}: ${cause}`, BAD_FILE);
  };
}

async function writeExport({ transfer }: Store, file: string, { live, files }: Flags): Promise<Totals> {
  const workers = live ? 0 : await transfer.liveWorkers();
  if (workers > 0) {
    throw new Refusal(
      `Longhaul is running (${counted(workers, "worker")}), so tasks would go on after they were exported, and run twice. Stop the gateways and workers first. For a backup, pass --live.`,
      WORKERS_ARE_LIVE,
    );
  }
  const { text, totals } = transfer.export({ files: files !== false });
  if (file === "-") return pipeline(text, process.stdout, { end: false }).then(() => totals);
  // It holds messages and webhooks' credentials.
  const handle = await open(file, "wx", 0o600).catch(fileError("write", file));
  await pipeline(text, handle.createWriteStream({ flush: true })).catch(async (error: unknown) => {
    await rm(file, { force: true });
    throw error;
  });
  return totals;
}

async function exportData(file: string, flags: Flags): Promise<void> {
  const { recordedCommand } = await loadWithStore();
  const totals = await recordedCommand("export", flags, (store) => writeExport(store, file, flags));
  const report = flags.json ? JSON.stringify(totals) : `Exported ${describe(totals)}.`;
  (file === "-" ? process.stderr : process.stdout).write(`${report}\n`);
}

async function importData(file: string, flags: Flags): Promise<void> {
  const [{ checkExport, ExportFileError }, { recordedCommand }] = await Promise.all([loadStore(), loadWithStore()]);
  const name = file === "-" ? "standard input" : file;
  const read = (): AsyncIterable<Uint8Array> => (file === "-" ? process.stdin : createReadStream(file));
  const refuse = (outcome: string) => (error: unknown) => {
    if (!(error instanceof ExportFileError)) throw error;
    throw new Refusal(`Cannot import ${name}: ${error.message} ${outcome}`, BAD_FILE);
  };

  const found = file === "-" ? undefined : await stat(file).catch(fileError("read", file));
  if (found?.isDirectory()) throw new Refusal(`Cannot read ${file}: It is a folder.`, BAD_FILE);
  // A pipe can be read only once.
  if (found?.isFile()) await checkExport(read()).catch(refuse("Nothing was imported."));
  const result = await recordedCommand("import", flags, ({ transfer }) =>
    transfer.import(read(), { again: flags.again === true }),
  ).catch(refuse("What came before the fault is stored, and starts once a whole export has been imported."));

  const skipped = result.skipped > 0 ? ` Left ${counted(result.skipped, "task")} that Redis had already.` : "";
  const sentence = result.repeated
    ? "This export has been imported before, so nothing was done. To bring back tasks that have gone since, pass --again."
    : `Imported ${describe(result)}.${skipped}`;
  process.stdout.write(`${flags.json ? JSON.stringify(result) : sentence}\n`);
}

function withExitCodes(action: (file: string, flags: Flags) => Promise<void>) {
  return (file: string, flags: Flags, command: Command): Promise<void> =>
    action(file, flags).catch((error: unknown) => {
      if (error instanceof Refusal) command.error(`error: ${error.message}`, { exitCode: error.exitCode });
      throw error;
    });
}

const EXPORT_HELP = `
Examples:
  longhaul export tasks.jsonl
  longhaul export --live - | gzip > backup.jsonl.gz
  longhaul export - | longhaul import - --redis-url redis://new-host --partitions 8

Exit codes: 0 done, 1 Redis, the file store or a setting is at fault, 2 the file cannot be made, 3 workers are running.`;

const IMPORT_HELP = `
Examples:
  longhaul import tasks.jsonl --redis-url redis://new-host
  longhaul import tasks.jsonl --prefix longhaul-8 --partitions 8
  gunzip -c backup.jsonl.gz | longhaul import - --json

An import replaces nothing. If it is cut off, run it again.

Exit codes: 0 done, 1 Redis, the file store or a setting is at fault, 2 the file is missing, cut off, damaged, foreign or newer.`;

export function addTransfer(program: Command): void {
  withSettings(program.command("export"), ["storage"])
    .description("Write all tasks, files, agents and API keys to a file")
    .argument("<file>", "A new file, or - for standard output")
    .option("--live", "Export although workers are running, as a backup")
    .option("--no-files", "Leave files out, if the new Redis gets the same file store and prefix")
    .option("--json", "Print the totals as JSON")
    .addHelpText("after", EXPORT_HELP)
    .action(withExitCodes(exportData));
  withSettings(program.command("import"), ["storage"])
    .description("Add the contents of an export, with any number of partitions")
    .argument("<file>", "What `longhaul export` wrote, or - for standard input")
    .option("--again", "Import an export a second time, and bring back what has gone since")
    .option("--json", "Print the totals as JSON")
    .addHelpText("after", IMPORT_HELP)
    .action(withExitCodes(importData));
}
