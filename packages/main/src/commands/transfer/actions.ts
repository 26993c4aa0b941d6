import { createReadStream } from "node:fs";
import { open, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { escapeJsonControls, readSettings } from "@longhaul/infra";
import { checkExport, ExportFileError, type Store, type Totals } from "@longhaul/store";
import { EXIT, reportError } from "../outcome.ts";
import { counted } from "../terminal.ts";
import { recordedCommand } from "../with-store.ts";

type Flags = Record<string, unknown>;
type Action = (file: string, flags: Flags) => Promise<number>;

const BAD_FILE = 2;
const WORKERS_ARE_LIVE = 3;

class ExitError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number) {
    super(message);
    this.exitCode = exitCode;
  }
}

function describe({ tasks, unfinished, files, agents, apiKeys }: Totals): string {
  return `${counted(tasks, "task")} (${unfinished} unfinished), ${counted(files, "file")}, ${counted(agents, "agent")} and ${counted(apiKeys, "API key")}`;
}

function fileError(doing: string, file: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const cause = error.code === "EEXIST" ? "It exists. Remove it, or name another." : `${error.message}.`;
    throw new ExitError(`Cannot ${doing} ${file}: ${cause}`, BAD_FILE);
  };
}

/** Callers wrote much of an export, and must not drive the terminal that shows it. */
async function* escaped(lines: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const line of lines) yield escapeJsonControls(line);
}

function writeToStdout(chunk: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(chunk, (error) => {
      if (!error) return resolve();
      reject(new ExitError(`Cannot write to standard output: ${error.message}. The export is cut off.`, BAD_FILE));
    });
  });
}

async function writeExport({ transfer }: Store, file: string, { live, files }: Flags): Promise<Totals> {
  const workers = live ? 0 : await transfer.liveWorkers();
  if (workers > 0) {
    throw new ExitError(
      `Longhaul is running (${counted(workers, "worker")}), so tasks would go on after they were exported, and run twice. Stop the gateways and workers first. For a backup, pass --live.`,
      WORKERS_ARE_LIVE,
    );
  }
  const { text, totals } = transfer.export({ files: files !== false });
  if (file === "-") {
    for await (const chunk of process.stdout.isTTY ? escaped(text) : text) await writeToStdout(chunk);
    return totals;
  }
  // It holds messages and webhooks' credentials.
  const handle = await open(file, "wx", 0o600).catch(fileError("write", file));
  await pipeline(text, handle.createWriteStream({ flush: true })).catch(async (error: unknown) => {
    await rm(file, { force: true });
    throw error;
  });
  return totals;
}

async function runExport(file: string, flags: Flags): Promise<void> {
  const totals = await recordedCommand("export", flags, (store) => writeExport(store, file, flags));
  const report = flags.json ? JSON.stringify(totals) : `Exported ${describe(totals)}.`;
  (file === "-" ? process.stderr : process.stdout).write(`${report}\n`);
}

async function runImport(file: string, flags: Flags): Promise<void> {
  const name = file === "-" ? "standard input" : file;
  const read = (): AsyncIterable<Uint8Array> => (file === "-" ? process.stdin : createReadStream(file));
  const refuse = (outcome: string) => (error: unknown) => {
    if (!(error instanceof ExportFileError)) throw error;
    throw new ExitError(`Cannot import ${name}: ${error.message} ${outcome}`, BAD_FILE);
  };

  const found = file === "-" ? undefined : await stat(file).catch(fileError("read", file));
  if (found?.isDirectory()) throw new ExitError(`Cannot read ${file}: It is a folder.`, BAD_FILE);
  // A pipe can be read only once.
  if (found?.isFile())
    await checkExport(read(), readSettings({ flags }).encryptionKeys).catch(refuse("Nothing was imported."));
  const result = await recordedCommand("import", flags, ({ transfer }) =>
    transfer.import(read(), { again: flags.again === true }),
  ).catch(refuse("What came before the fault is stored, and starts once a whole export has been imported."));

  const skipped = result.skipped > 0 ? ` Left ${counted(result.skipped, "task")} that it had already.` : "";
  const trail = result.auditLeftOut ? " Left out its audit trail, since this installation has its own." : "";
  const sentence = result.repeated
    ? "This export has been imported before, so nothing was done. To bring back tasks that have gone since, pass --again."
    : `Imported ${describe(result)}.${skipped}${trail}`;
  process.stdout.write(`${flags.json ? JSON.stringify(result) : sentence}\n`);
}

function withExitCodes(action: (file: string, flags: Flags) => Promise<void>): Action {
  return (file, flags) =>
    action(file, flags).then(
      () => EXIT.done,
      (error: unknown) => {
        if (!(error instanceof ExitError)) throw error;
        reportError(error, flags.json === true);
        return error.exitCode;
      },
    );
}

export const exportData: Action = withExitCodes(runExport);
export const importData: Action = withExitCodes(runImport);
