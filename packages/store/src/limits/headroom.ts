import type { Logger } from "@longhaul/platform";
import type { Connection } from "../connection.ts";
import { infoOfMasters } from "../redis/nodes.ts";

/** The rest of `maxmemory` is kept for the tasks that were accepted. */
export const SHARE_FOR_NEW_TASKS = 0.85;
const FRESH_FOR_MS = 100;
/** After a longer pause, a task waits for a new reading. Under load it goes by the last. */
const USABLE_FOR_MS = 1000;

/** Tells when Redis is so near its `maxmemory` that new tasks must wait. A full Redis would stop the accepted ones too. */
export class Headroom {
  readonly #redis: Connection;
  readonly #log: Logger;
  #isLow = false;
  #readAt: number = -Infinity;
  #reading: Promise<void> | undefined;

  constructor(redis: Connection, log: Logger) {
    this.#redis = redis;
    this.#log = log;
  }

  async isLow(): Promise<boolean> {
    const age = performance.now() - this.#readAt;
    if (age > FRESH_FOR_MS) {
      this.#reading ??= this.#read()
        .catch(() => {}) // The commit that follows meets the same outage, and reports it.
        .finally(() => {
          this.#reading = undefined;
          this.#readAt = performance.now();
        });
    }
    if (age > USABLE_FOR_MS) await this.#reading;
    return this.#isLow;
  }

  async #read(): Promise<void> {
    const masters = await infoOfMasters(this.#redis, "memory");
    const isLow = masters.some(({ maxmemory, used_memory, mem_not_counted_for_evict }) => {
      const used = Number(used_memory) - Number(mem_not_counted_for_evict);
      return Number(maxmemory) > 0 && used > Number(maxmemory) * SHARE_FOR_NEW_TASKS;
    });
    if (isLow && !this.#isLow) this.#log.warn("Redis is near its maxmemory, so new tasks are refused");
    if (!isLow && this.#isLow) this.#log.info("Redis has room for new tasks again");
    this.#isLow = isLow;
  }
}
