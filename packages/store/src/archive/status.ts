import type { Registry } from "../agents/registry.ts";
import type { Clock } from "../redis/clock.ts";
import { type Connection, reach } from "../redis/connection.ts";
import { FORMAT } from "../redis/format.ts";
import type { Keys } from "../redis/keys.ts";
import type { DatabaseHealth, Tiers } from "./tiers.ts";

/** In refreshes: five minutes by default. Gateways do not register, so this is the time that their rollout gets. */
export const QUIET_REFRESHES = 30;

export interface ArchiveStatus {
  format: number;
  /** Undefined if the installation has none. */
  database?: DatabaseHealth;
  /** Whether a new database waits for running processes to be given its URL. */
  isPostponed: boolean;
  /** The finished tasks that are due to leave Redis, and for how long the first has been. None while nothing may move. */
  backlog: { tasks: number; lagMs: number };
  /** The hosts, or else the ids, of the live workers of the first release. */
  oldWorkers: string[];
  /** While the format has yet to rise: how long that takes, once no such worker is left. */
  risesInMs?: number;
}

interface StatusParts {
  redis: Connection;
  keys: Keys;
  clock: Clock;
  registry: Registry;
  tiers: Tiers;
}

export async function readStatus(parts: StatusParts): Promise<ArchiveStatus> {
  const { registry, tiers } = parts;
  const [database, backlog, workers, risesInMs] = await Promise.all([
    tiers.check(),
    readBacklog(parts),
    registry.workers(),
    tiers.meta.format < FORMAT ? readTimeToRise(parts) : undefined,
  ]);
  const oldWorkers = workers.filter(({ format }) => format === undefined).map(({ host, id }) => host ?? id);
  return { format: tiers.meta.format, database, isPostponed: tiers.isPostponed, backlog, oldWorkers, risesInMs };
}

async function readTimeToRise({ redis, keys, clock, tiers }: StatusParts): Promise<number> {
  const seenAt = await reach(redis.hget(keys.upkeep("marks"), "old-worker"));
  return Math.max(0, QUIET_REFRESHES * tiers.refreshMs - (seenAt === null ? 0 : clock.now() - Number(seenAt)));
}

async function readBacklog({ redis, keys, clock, tiers }: StatusParts): Promise<ArchiveStatus["backlog"]> {
  if (!tiers.isArchiving) return { tasks: 0, lagMs: 0 };
  const dueBy = clock.now() - tiers.options.archiveAfter;
  // An entry with the score 0 is an archived task that is to be erased.
  const readings = keys.partitions.map((partition) =>
    Promise.all([
      redis.zcount(keys.finished(partition), "(0", dueBy),
      redis.zrangebyscore(keys.finished(partition), "(0", dueBy, "WITHSCORES", "LIMIT", 0, 1),
    ]),
  );
  const partitions = await reach(Promise.all(readings));
  return {
    tasks: partitions.reduce((sum, [count]) => sum + count, 0),
    lagMs: Math.max(...partitions.map(([, [, first = dueBy]]) => dueBy - Number(first))),
  };
}
