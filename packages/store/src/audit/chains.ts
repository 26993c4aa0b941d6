import type { Tiers } from "../archive/tiers.ts";
import { type Connection, reach } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import { ArchivedBatches, compareIds, idAfter, type SealedBatch, type StoredBatch } from "./archived-batches.ts";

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
 * batches, which move on to the database if there is one. Records, heads and batches are opaque here.
 */
export class AuditChains {
  readonly #redis: Connection;
  readonly #keys: Keys;
  readonly #archived: ArchivedBatches;

  constructor(redis: Connection, keys: Keys, tiers: Tiers) {
    this.#archived = new ArchivedBatches(tiers);
    this.#redis = redis;
    this.#keys = keys;
  }

  /** One for each partition, and any further ones that an import has brought from an installation with more. */
  async chains(): Promise<number[]> {
    const kept = await reach(this.#redis.hget(this.#keys.audit(0, "state"), "chains"));
    return Array.from({ length: Math.max(Number(kept), this.#keys.partitions.length) }, (_, chain) => chain);
  }

  /** Makes {@link chains} include this one. */
  async keepChain(chain: number): Promise<void> {
    if ((await this.chains()).includes(chain)) return;
    await reach(this.#redis.hset(this.#keys.audit(0, "state"), "chains", chain + 1));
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

  /** A chain's batches in both tiers, oldest first, a page at a time. Throws if a trim overtakes it. */
  async *batches(chain: number, { since = 0, before = Infinity }: Period): AsyncGenerator<StoredBatch> {
    let from = `${Math.max(Math.ceil(since), 0)}-0`;
    for (let isFirst = true; ; isFirst = false) {
      const trimmed = await this.#trimmed(chain);
      if (isFirst && compareIds(from, trimmed) <= 0) from = idAfter(trimmed);
      // Redis comes first, since a batch is in the database before it leaves Redis.
      const inRedis = await this.#inRedis(chain, from);
      const found = [...(await this.#archived.page(chain, from, BATCHES_A_PAGE)), ...inRedis];
      const page = [...new Map(found.map((batch) => [batch.id, batch])).values()]
        .sort((a, b) => compareIds(a.id, b.id))
        .slice(0, BATCHES_A_PAGE);
      // Each page starts with the last batch of the one before, which shows that none has gone in between.
      if ((!isFirst && page[0]?.id !== from) || compareIds(await this.#trimmed(chain), from) >= 0) {
        throw new Error("The audit trail was trimmed while it was being read. Run the command again.");
      }
      for (const batch of page.slice(isFirst ? 0 : 1)) {
        if (Number.parseInt(batch.id, 10) >= before) return;
        yield batch;
      }
      if (page.length < BATCHES_A_PAGE) return;
      from = page.at(-1)?.id ?? from;
    }
  }

  /** The latest batch that the database has. It is ahead of the chain's head if Redis has been set back. */
  async latestArchived(chain: number): Promise<StoredBatch | undefined> {
    return (await this.#archived.page(chain, "0-0", 1, "desc"))[0];
  }

  /** Removes the batches up to and with this one, and adds the record to the chain if there were any. */
  async trim(chain: number, lastId: string, record: string): Promise<void> {
    await reach(this.#redis.trimAudit(this.#keysOf(chain, "tail", "batches", "state"), lastId, record));
    await this.#archived.removeThrough(chain, lastId);
  }

  /** Moves a page of each chain's batches to the database. Call it only when tasks may move. True if there may be more. */
  async move(): Promise<boolean> {
    let hasMore = false;
    for (const chain of await this.chains()) {
      const page = await this.#inRedis(chain, "0-0");
      const last = page.at(-1);
      if (last) {
        await this.#archived.add(chain, page);
        await reach(this.#redis.xtrim(this.#keys.audit(chain, "batches"), "MINID", idAfter(last.id)));
      }
      // A trim may have been cut off, or have come between the reading and the writing.
      const trimmed = await this.#trimmed(chain);
      if (trimmed !== "0-0") await this.#archived.removeThrough(chain, trimmed);
      hasMore ||= page.length === BATCHES_A_PAGE;
    }
    return hasMore;
  }

  /** The id of the last batch that has been trimmed. */
  async #trimmed(chain: number): Promise<string> {
    return (await reach(this.#redis.hget(this.#keys.audit(chain, "state"), "trimmed"))) ?? "0-0";
  }

  async #inRedis(chain: number, from: string): Promise<StoredBatch[]> {
    const key = this.#keys.audit(chain, "batches");
    const entries = await reach(this.#redis.xrangeBuffer(key, from, "+", "COUNT", BATCHES_A_PAGE));
    return entries.map(([id, [, last, , data = Buffer.alloc(0)]]) => ({ id: String(id), last: Number(last), data }));
  }

  #keysOf(chain: number, ...parts: Parameters<Keys["audit"]>[1][]): string[] {
    return parts.map((part) => this.#keys.audit(chain, part));
  }
}
