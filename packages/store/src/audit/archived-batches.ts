import type { Tiers } from "../archive/tiers.ts";
import { toBuffer } from "../sql/database.ts";

const REMOVED_AT_ONCE = 500;

export interface SealedBatch {
  /** The number of its last record. */
  last: number;
  data: Buffer;
}

export interface StoredBatch extends SealedBatch {
  /** The id that Redis's stream gave it: the time of its sealing, a hyphen, and a number. */
  id: string;
}

function partsOf(id: string): [time: number, serial: number] {
  const [time = 0, serial = 0] = id.split("-").map(Number);
  return [time, serial];
}

export function compareIds(a: string, b: string): number {
  const [[aTime, aSerial], [bTime, bSerial]] = [partsOf(a), partsOf(b)];
  return aTime - bTime || aSerial - bSerial;
}

/** The least id that is greater than this one. */
export function idAfter(id: string): string {
  const [time, serial] = partsOf(id);
  return `${time}-${serial + 1}`;
}

/** The sealed batches that have moved to the database. With no database, it has none. */
export class ArchivedBatches {
  readonly #tiers: Tiers;

  constructor(tiers: Tiers) {
    this.#tiers = tiers;
  }

  /** A batch that is there already is left as it is. */
  async add(chain: number, batches: StoredBatch[]): Promise<void> {
    const rows = batches.map(({ id, last, data }) => {
      const [time, serial] = partsOf(id);
      return { chain, time, serial, last, data };
    });
    await this.#tiers.write((sql) =>
      sql
        .insertInto("audit_batches")
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
  }

  /** Up to `size` batches from the id `from` on, the oldest first or, with "desc", the latest. */
  async page(chain: number, from: string, size: number, order: "asc" | "desc" = "asc"): Promise<StoredBatch[]> {
    if (!this.#tiers.hasDatabase) return [];
    const [time, serial] = partsOf(from);
    const rows = await this.#tiers.read((sql) =>
      sql
        .selectFrom("audit_batches")
        .selectAll()
        .where("chain", "=", chain)
        .where("time", ">=", time)
        .where((row) => row("time", ">", time).or("serial", ">=", serial))
        .orderBy("time", order)
        .orderBy("serial", order)
        .limit(size)
        .execute(),
    );
    return rows.map((row) => ({ id: `${row.time}-${row.serial}`, last: row.last, data: toBuffer(row.data) }));
  }

  /** Removes the batches up to and with this one, a part to a transaction, so that other writers get their turn. */
  async removeThrough(chain: number, lastId: string): Promise<void> {
    if (!this.#tiers.hasDatabase) return;
    const [time, serial] = partsOf(lastId);
    for (;;) {
      const oldest = await this.#tiers.read((sql) =>
        sql
          .selectFrom("audit_batches")
          .select("time")
          .where("chain", "=", chain)
          .where("time", "<=", time)
          .where((row) => row("time", "<", time).or("serial", "<=", serial))
          .orderBy("time")
          .limit(REMOVED_AT_ONCE)
          .execute(),
      );
      const last = oldest.at(-1);
      if (!last) return;
      await this.#tiers.write((sql) =>
        sql
          .deleteFrom("audit_batches")
          .where("chain", "=", chain)
          .where("time", "<=", last.time)
          .where((row) => row("time", "<", time).or("serial", "<=", serial))
          .execute(),
      );
    }
  }
}
