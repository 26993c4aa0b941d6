import { type Connection, reach } from "../connection.ts";
import type { Keys } from "../keys.ts";

/** A writer that is cut off for longer than this, just as its batch arrives, stores that batch twice. */
const REMEMBER_WRITER_MS: number = 24 * 3600 * 1000;
const BATCHES_A_PAGE = 50;

/** The next records to seal, and the state of their chain when they were read. */
export interface Unsealed {
  chain: number;
  /** What the latest sealer left. Undefined for a chain that has yet to start. */
  head: string | undefined;
  /** How many records were dropped before the chain started. */
  dropped: number;
  records: string[];
}

export interface SealedBatch {
  /** The number of its last record. */
  last: number;
  data: Buffer;
}

export interface StoredBatch extends SealedBatch {
  id: string;
}

export interface Tail {
  /** Whether the chain has ever been sealed. */
  started: boolean;
  length: number;
  oldest: string | undefined;
}

/** When batches were sealed, on Redis's clock: from `since`, and not at `before` or later. */
export interface Period {
  since?: number;
  before?: number;
}

/**
 * The audit trail's storage. Each partition has a chain: a tail of records, which commits append to, and the sealed
 * batches. Records, heads and batches are opaque here.
 */
export class AuditChains {
  readonly #redis: Connection;
  readonly #keys: Keys;

  constructor(redis: Connection, keys: Keys) {
    this.#redis = redis;
    this.#keys = keys;
  }

  /** Adds up to a few thousand records. A writer's numbers rise, and one that is sent again adds nothing. */
  async append(writer: string, number: number, records: string[]): Promise<void> {
    const chain = number % this.#keys.partitions.length;
    const keys = [this.#keys.audit(chain, "tail"), this.#keys.auditWriter(chain, writer)];
    await reach(this.#redis.appendAudit(keys, [number, REMEMBER_WRITER_MS, ...records]));
  }

  /** Undefined if another sealer has its turn. With a `turnMs` of 0, turns are ignored. */
  async unsealed(chain: number, most: number, turnMs: number): Promise<Unsealed | undefined> {
    const reply = await reach(this.#redis.takeUnsealed(this.#keysOf(chain, "tail", "state", "turn"), most, turnMs));
    if (!reply) return undefined;
    const [head, dropped, ...records] = reply;
    return { chain, head: head || undefined, dropped: Number(dropped), records };
  }

  /** Stores the batch in place of the records, all at once. False if the chain has changed since they were read. */
  async seal(seen: Unsealed, head: string, { last, data }: SealedBatch, endsTurn: boolean): Promise<boolean> {
    const { chain, dropped, records } = seen;
    const expected = [seen.head ?? "", dropped, records.length, records.at(-1) ?? ""];
    const keys = this.#keysOf(chain, "tail", "state", "turn", "batches");
    return (await reach(this.#redis.sealAudit(keys, [...expected, head, last, data, Number(endsTurn)]))) === 1;
  }

  /** Keeps only the newest records of a chain that has never been sealed. */
  async cap(chain: number, most: number): Promise<Tail> {
    const [started, length, oldest] = await reach(this.#redis.capUnsealed(this.#keysOf(chain, "tail", "state"), most));
    return { started: started === 1, length, oldest: oldest ?? undefined };
  }

  countUnsealed(chain: number): Promise<number> {
    return reach(this.#redis.llen(this.#keys.audit(chain, "tail")));
  }

  /** A chain's batches, oldest first, a page at a time. Throws if a trim overtakes it. */
  async *batches(chain: number, { since = 0, before }: Period): AsyncGenerator<StoredBatch> {
    const key = this.#keys.audit(chain, "batches");
    const end = before === undefined ? "+" : `(${Math.max(before, 1)}-0`;
    for (let cursor: string | undefined; ; ) {
      const start = cursor ?? Math.max(since, 0);
      const entries = await reach(this.#redis.xrangeBuffer(key, start, end, "COUNT", BATCHES_A_PAGE));
      const page = entries.map(([id, [, last, , data = Buffer.alloc(0)]]) => ({
        id: String(id),
        last: Number(last),
        data,
      }));
      // Each page starts with the last batch of the one before, which shows that none has gone in between.
      if (cursor !== undefined && page.shift()?.id !== cursor) {
        throw new Error("The audit trail was trimmed while it was being read. Run the command again.");
      }
      yield* page;
      if (entries.length < BATCHES_A_PAGE) return;
      cursor = page.at(-1)?.id;
    }
  }

  /** Removes the batches up to and with this one, and adds the record to the chain if there were any. */
  async trim(chain: number, lastId: string, record: string): Promise<void> {
    await reach(this.#redis.trimAudit(this.#keysOf(chain, "tail", "batches"), lastId, record));
  }

  #keysOf(chain: number, ...parts: Parameters<Keys["audit"]>[1][]): string[] {
    return parts.map((part) => this.#keys.audit(chain, part));
  }
}
