import { isTerminal, STATES, type State } from "@longhaul/task";
import { LANES } from "../agenda/lanes.ts";
import type { Registry } from "../agents/registry.ts";
import type { Tiers } from "../archive/tiers.ts";
import type { Clock } from "../redis/clock.ts";
import { type Connection, reach } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import { idsByPage } from "../tasks/bands.ts";
import type { Catalog, CatalogScope } from "../tasks/catalog/catalog.ts";
import { LATEST_INDEX_MS } from "../tasks/commit/plan-change.ts";

const PAGE = 1000;
const UNFINISHED: State[] = STATES.filter((state) => !isTerminal(state));
/** The field of the upkeep's marks that has the time up to which `enqueue` has come. */
const MARK = "unfinished";

interface UnindexedParts {
  redis: Connection;
  keys: Keys;
  clock: Clock;
  tiers: Tiers;
  registry: Registry;
  catalog: Catalog;
}

/** Knows the tasks that the database has no row for yet, or an outdated one. */
export class Unindexed {
  readonly #parts: UnindexedParts;

  constructor(parts: UnindexedParts) {
    this.#parts = parts;
  }

  /**
   * Their ids, with some whose rows are up to date, and how many were left out for being past `most` of their kind. The
   * sets are read in the order in which a task passes through them. Read the database afterwards, so that none is missed.
   */
  async list(most: number): Promise<{ ids: string[]; leftOut: number }> {
    const { redis, keys, clock, catalog } = this.#parts;
    // A commit in a task's first seconds does not make it due, even if it has a row already.
    const since = Math.min(await this.#mark(), Math.round(clock.now()) - LATEST_INDEX_MS);
    const young = await catalog.list(await this.#everyTask(), UNFINISHED, { since, size: most });
    // An entry that is due later is that of a task which has its row, and waits to be moved.
    const soon = Math.ceil(clock.now()) + LATEST_INDEX_MS + LANES.unfinished.set.leaseMs;
    const sets = keys.partitions.flatMap((partition) => [
      { key: keys.unfinished(partition), upTo: soon },
      { key: keys.finished(partition), upTo: "+inf" },
      { key: keys.deleted(partition), upTo: "+inf" },
    ]);
    const share = Math.ceil(most / keys.partitions.length);
    const due = await Promise.all(
      sets.map(async ({ key, upTo }) => {
        const ids = await reach(redis.zrevrangebyscore(key, upTo, "-inf", "LIMIT", 0, share));
        return { ids, all: ids.length < share ? ids.length : await reach(redis.zcount(key, "-inf", upTo)) };
      }),
    );
    return {
      ids: [...new Set([...young.tasks.map(({ id }) => id), ...due.flatMap(({ ids }) => ids)])],
      leftOut: due.reduce(
        (sum, { ids, all }) => sum + Math.max(0, all - ids.length),
        young.hasMore ? young.total - young.tasks.length : 0,
      ),
    };
  }

  /**
   * Has the archive look at the unfinished tasks that were sent since the last time. Their commits do not always see to
   * that: a task that is blocked in a queue makes none, and others were waiting before there was a database.
   */
  async enqueue(): Promise<void> {
    const { redis, keys, clock, tiers, catalog } = this.#parts;
    // A commit can arrive a little after the time that it records.
    const range = { since: await this.#mark(), until: Math.round(clock.now()) - tiers.settleMs, size: PAGE };
    if (range.until <= range.since) return;
    const scope = await this.#everyTask();
    for await (const ids of idsByPage((after) => catalog.list(scope, UNFINISHED, { ...range, after }))) {
      await reach(
        Promise.all(ids.map((id) => redis.zadd(keys.unfinished(keys.partitionOf(id)), "NX", clock.now(), id))),
      );
    }
    await reach(redis.hset(keys.upkeep("marks"), MARK, range.until));
  }

  async #mark(): Promise<number> {
    const { redis, keys } = this.#parts;
    return Number((await reach(redis.hget(keys.upkeep("marks"), MARK))) ?? 0);
  }

  async #everyTask(): Promise<CatalogScope> {
    return { agents: (await this.#parts.registry.list()).map(({ name }) => name), tenant: undefined };
  }
}
