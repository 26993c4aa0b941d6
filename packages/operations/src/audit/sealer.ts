import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { gunzipSync, gzip } from "node:zlib";
import type { Logger } from "@longhaul/infra";
import { isOutage, type Store } from "@longhaul/store";
import type { SigningKey } from "./keys.ts";
import { type AuditRecord, noticeOf } from "./record.ts";
import { BEFORE_ALL, type Link, readSeal, sealBatch } from "./seal.ts";

const BATCH = 1000;
const POLL_EVERY_MS = 1000;
/** How long a sealer has a chain to itself. Shorter than the poll, so a lone sealer never waits for itself. */
const TURN_MS = 900;
/** What a process that stops leaves unsealed beyond this, the next sealer takes. */
const LAST_ROUNDS = 5;

const compress: (text: string) => Promise<Buffer> = promisify(gzip);

/** Chains and signs records. Any number may run, and die at any point: a batch is stored whole, by one, or not at all. */
export class Sealer {
  readonly #store: Store;
  readonly #key: SigningKey;
  readonly #log: Logger;
  /** The furthest that each chain has been seen to reach. */
  readonly #seen: Map<number, Link> = new Map();
  /** The chains whose fault has been logged. */
  readonly #faulty: Set<number> = new Set();

  constructor(store: Store, key: SigningKey, log: Logger) {
    this.#store = store;
    this.#key = key;
    this.#log = log;
  }

  /** Seals until `stopping` aborts, and then what is left. */
  async run(stopping: AbortSignal): Promise<void> {
    while (!stopping.aborted) {
      if (!(await this.round(TURN_MS))) await delay(POLL_EVERY_MS, undefined, { signal: stopping }).catch(() => {});
    }
    for (let rounds = 0; rounds < LAST_ROUNDS && (await this.round(0)); rounds++);
  }

  /** Seals one batch of each chain that has records. True if there may be more to do at once. */
  async round(turnMs: number): Promise<boolean> {
    let hasMore = false;
    for (const chain of this.#store.partitions) {
      try {
        if (await this.#seal(chain, turnMs)) hasMore = true;
        this.#faulty.delete(chain);
      } catch (error) {
        // On a Cluster, the other chains may be on masters that are up.
        if (isOutage(error) && turnMs > 0) continue;
        if (isOutage(error)) return false;
        if (!this.#faulty.has(chain)) this.#log.error({ err: error, chain }, "The audit trail cannot be sealed");
        this.#faulty.add(chain);
      }
    }
    return hasMore;
  }

  async #seal(chain: number, turnMs: number): Promise<boolean> {
    const { audit, partitions } = this.#store;
    const unsealed = await audit.unsealed(chain, BATCH, turnMs);
    if (!unsealed) return false;

    // The worker's own clock, so that whoever controls Redis cannot have a batch backdated.
    const at = Date.now();
    const head: Link = unsealed.head === undefined ? BEFORE_ALL : JSON.parse(unsealed.head);
    const records = unsealed.records.map((record): AuditRecord => JSON.parse(record));
    const known = this.#seen.get(chain);
    // The chain goes on after the batches that the database has, even if Redis has forgotten them.
    const after = known && !isBehind(head, known) ? head : await this.#furthest(chain, head);
    const seen = known && known.seq >= after.seq ? known : after;
    const wentBack = isBehind(head, seen);
    if (wentBack) records.unshift({ ...noticeOf("audit.rollback", at), through: seen.seq });
    else this.#seen.set(chain, after);
    // Every chain starts at once, so that one which is missing from an export can be told from one that is idle.
    if (after.seq === 0) records.unshift(noticeOf("audit.start", at, unsealed.dropped || undefined));
    if (records.length === 0) return false;

    const { text, end } = sealBatch({ chain, chains: partitions.length, after, at, records }, this.#key);
    const isFull = unsealed.records.length === BATCH;
    const batch = { last: end.seq, data: await compress(text) };
    if (!(await audit.seal(unsealed, JSON.stringify(end), batch, isFull))) return true;
    this.#seen.set(chain, end);
    if (wentBack) {
      const facts = { chain, from: seen.seq, to: head.seq };
      this.#log.error(facts, "The audit trail went back: Redis lost sealed records, or someone removed them");
    }
    return isFull;
  }

  /** Sealing does not wait for a database that is away. */
  async #furthest(chain: number, head: Link): Promise<Link> {
    const batch = await this.#store.audit.latestArchived(chain).catch((error: unknown) => {
      if (!isOutage(error)) throw error;
    });
    if (!batch || batch.last <= head.seq) return head;
    const [sealLine = ""] = gunzipSync(batch.data).toString().split("\n", 1);
    const hash = readSeal(sealLine)?.seal.hashes.at(-1);
    return hash === undefined ? head : { seq: batch.last, hash };
  }
}

function isBehind(head: Link, seen: Link): boolean {
  return head.seq < seen.seq || (head.seq === seen.seq && head.hash !== seen.hash);
}
