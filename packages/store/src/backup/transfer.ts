import type { WorkerEntry } from "../agents/registry.ts";
import { Keyring } from "../codec/keyring.ts";
import { ValueCodec } from "../codec/value-codec.ts";
import { reach } from "../redis/connection.ts";
import { exportText } from "./export.ts";
import { type Imported, importLines } from "./import.ts";
import type { BackupParts } from "./parts.ts";
import { readExport } from "./read-export.ts";
import { noTotals, type Totals } from "./records.ts";

export interface ImportResult extends Imported {
  /** This export has been imported whole before, so nothing was done. */
  repeated: boolean;
}

/** Reads an export to its end, and throws an `ExportFileError` if anything is wrong with it. */
export async function checkExport(bytes: AsyncIterable<Uint8Array>, encryptionKeys?: string[]): Promise<void> {
  for await (const _line of (await readExport(bytes, new ValueCodec(new Keyring(encryptionKeys)))).lines);
}

/** Moves an installation's data through a file. */
export class Transfer {
  readonly #parts: BackupParts;

  constructor(parts: BackupParts) {
    this.#parts = parts;
  }

  /** By their leases alone, which is all that a process that has just connected can go by. */
  async liveWorkers(): Promise<number> {
    const { redis, keys, clock } = this.#parts;
    const workers = (await reach(redis.hvals(keys.registry("workers")))).map((text): WorkerEntry => JSON.parse(text));
    return workers.filter(({ expiresAt }) => expiresAt > clock.now()).length;
  }

  /** `totals` is complete once the text has been read. Without `files`, it says only which folders the file store has. */
  export({ files = true } = {}): { text: AsyncIterable<string>; totals: Totals } {
    const totals = noTotals();
    return { text: exportText(this.#parts, files, totals), totals };
  }

  /**
   * An export is imported whole only once, since a task of it may have run, expired or been deleted by the second time.
   * With `again`, such tasks come back as they were exported.
   */
  async import(bytes: AsyncIterable<Uint8Array>, { again = false } = {}): Promise<ImportResult> {
    const { redis, keys, keyRecord } = this.#parts;
    await keyRecord.announce();
    const { header, lines } = await readExport(bytes, this.#parts.codec);
    if (again) await reach(redis.srem(keys.imports(), header.id));
    else if (await reach(redis.sismember(keys.imports(), header.id))) {
      let skipped = 0;
      for await (const { line } of lines) if (line.type === "task") skipped++;
      return { ...noTotals(), skipped, repeated: true };
    }
    const imported = await importLines(this.#parts, header.id, lines);
    await reach(redis.sadd(keys.imports(), header.id));
    return { ...imported, repeated: false };
  }
}
