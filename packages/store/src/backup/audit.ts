import { ArchivedBatches } from "../audit/archived-batches.ts";
import { reach } from "../redis/connection.ts";
import { inParts } from "../sql/database.ts";
import type { BackupParts } from "./parts.ts";
import type { Line } from "./records.ts";

const RECORDS_A_LINE = 1000;
/** Sealers wait while a chain is being imported. If the import is cut off, it has this long to be run again. */
const TURN_MS = 3_600_000;

export type AuditLine = Extract<Line, { type: "audit-chain" | "audit-batch" | "audit-records" }>;

/** Each chain as it stood at one moment: its head, the batches up to that, and the records that had no seal yet. */
export async function* exportAudit({ audit }: BackupParts): AsyncGenerator<Line> {
  for (const chain of await audit.chains()) {
    const most = (await audit.countUnsealed(chain)) + RECORDS_A_LINE;
    const { head, records = [] } = (await audit.unsealed(chain, most, 0)) ?? {};
    if (head === undefined && records.length === 0) continue;
    const end: { seq: number; hash: string } | undefined = head === undefined ? undefined : JSON.parse(head);
    yield { type: "audit-chain", chain, end };
    for await (const { id, last, data } of end ? audit.batches(chain, {}) : []) {
      if (last > (end?.seq ?? 0)) break;
      yield { type: "audit-batch", chain, id, last, data: data.toString("base64") };
    }
    for (const part of inParts(records, RECORDS_A_LINE)) yield { type: "audit-records", chain, records: part };
  }
}

/**
 * Takes over an export's audit trail, whose chains then go on here. Two trails cannot become one without breaking their
 * seals, so an installation that has sealed records of its own keeps those, and takes none.
 */
export class AuditImporter {
  /** Whether the export has a trail that was not taken over. */
  isLeftOut = false;
  readonly #parts: BackupParts;
  readonly #exportId: string;
  readonly #archived: ArchivedBatches;
  /** The chains that have been taken over. */
  readonly #taken: Set<number> = new Set();
  /** The records that a chain's tail held before the import added any. */
  #present: Set<string> = new Set();

  constructor(parts: BackupParts, exportId: string) {
    this.#parts = parts;
    this.#exportId = exportId;
    this.#archived = new ArchivedBatches(parts.tiers);
  }

  async add(line: AuditLine): Promise<void> {
    const { redis, keys } = this.#parts;
    if (line.type === "audit-chain") return this.#take(line);
    if (!this.#taken.has(line.chain)) return;
    if (line.type === "audit-batch") return this.#addBatch(line);
    const records = line.records.filter((record) => !this.#present.has(record));
    if (records.length > 0) await reach(redis.rpush(this.#tailFor(line.chain), ...records));
    await reach(redis.pexpire(keys.audit(line.chain, "turn"), TURN_MS));
  }

  /** Lets the sealers go on. */
  async finish(): Promise<void> {
    const { redis, keys } = this.#parts;
    for (const chain of this.#taken) {
      const state = keys.audit(chain, "state");
      if (await reach(redis.hexists(state, "imported"))) await reach(redis.hset(state, "imported-whole", 1));
      await reach(redis.del(keys.audit(chain, "turn")));
    }
  }

  async #take({ chain, end }: Extract<Line, { type: "audit-chain" }>): Promise<void> {
    const { redis, keys, audit } = this.#parts;
    const head = end && JSON.stringify(end);
    const state = keys.audit(chain, "state");
    const [known, importedFrom, isWhole] = await reach(redis.hmget(state, "head", "imported", "imported-whole"));
    // An import that is repeated has nothing to add once it has been whole, or the chain has gone on.
    if (importedFrom === this.#exportId && known && (isWhole || known !== head)) return;
    this.isLeftOut ||= await this.#hasOwnTrail();
    if (this.isLeftOut) return;

    await reach(redis.set(keys.audit(chain, "turn"), "", "PX", TURN_MS));
    if (head) {
      await reach(redis.hset(state, "imported", this.#exportId));
      await reach(redis.hsetnx(state, "head", head));
      // A sealer has started the chain in the meantime.
      if ((await reach(redis.hget(state, "head"))) !== head) {
        this.isLeftOut = true;
        await reach(Promise.all([redis.hdel(state, "imported"), redis.del(keys.audit(chain, "turn"))]));
        return;
      }
      await audit.keepChain(chain);
    }
    this.#taken.add(chain);
    this.#present = new Set(await reach(redis.lrange(this.#tailFor(chain), 0, -1)));
  }

  async #hasOwnTrail(): Promise<boolean> {
    const { redis, keys, audit } = this.#parts;
    const states = (await audit.chains()).map((chain) =>
      reach(redis.hmget(keys.audit(chain, "state"), "head", "imported")),
    );
    return (await Promise.all(states)).some(([head, importedFrom]) => head && importedFrom !== this.#exportId);
  }

  async #addBatch({ chain, id, last, data: text }: Extract<Line, { type: "audit-batch" }>): Promise<void> {
    const { redis, keys, tiers } = this.#parts;
    const data = Buffer.from(text, "base64");
    if (tiers.isArchiving) await this.#archived.add(chain, [{ id, last, data }]);
    else {
      await reach(redis.xadd(keys.audit(chain, "batches"), id, "last", last, "batch", data)).catch((error: unknown) => {
        // An import that was cut off has added it.
        if (!String(error).includes("equal or smaller")) throw error;
      });
    }
    await reach(redis.pexpire(keys.audit(chain, "turn"), TURN_MS));
  }

  /** With fewer partitions than the export had, the other chains are only kept, and no sealer looks at them. */
  #tailFor(chain: number): string {
    const { keys } = this.#parts;
    return keys.audit(chain % keys.partitions.length, "tail");
  }
}
