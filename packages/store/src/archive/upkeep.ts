import type { Logger } from "@longhaul/infra";
import type { Registry } from "../agents/registry.ts";
import type { AuditChains } from "../audit/chains.ts";
import type { Clock } from "../redis/clock.ts";
import { type Connection, reach } from "../redis/connection.ts";
import { FORMAT, raiseFormat } from "../redis/format.ts";
import type { Keys } from "../redis/keys.ts";
import type { Unindexed } from "../search/unindexed.ts";
import type { CompactedLogs } from "./compaction.ts";
import type { Archive } from "./reads.ts";
import type { Recovery } from "./recovery.ts";
import { type ArchiveStatus, QUIET_REFRESHES, readStatus } from "./status.ts";
import type { Tiers } from "./tiers.ts";
import { removeTombstones } from "./writes.ts";

const PAGE = 1000;
const TOMBSTONES_EVERY_MS = 3_600_000;

interface UpkeepParts {
  redis: Connection;
  keys: Keys;
  clock: Clock;
  log: Logger;
  registry: Registry;
  unindexed: Unindexed;
  tiers: Tiers;
  archive: Archive;
  compactedLogs: CompactedLogs;
  recovery: Recovery;
  audit: AuditChains;
}

/** The archive's work that belongs to no one task. One worker at a time does it, and all of it is safe to repeat. */
export class ArchiveUpkeep {
  readonly #parts: UpkeepParts;
  #tombstonesAt = 0;

  constructor(parts: UpkeepParts) {
    this.#parts = parts;
  }

  /** Gives the time when it is next due. */
  async run(retentionMs: number): Promise<number> {
    const { clock, tiers, recovery, audit } = this.#parts;
    let hasMore = false;
    if (tiers.meta.format < FORMAT) await this.#raiseFormat();
    else if (tiers.mayMove && !tiers.hasDatabase) await this.#compactLogs();
    else if (tiers.mayMove && tiers.isReachable) {
      await recovery.run();
      await this.#parts.unindexed.enqueue();
      hasMore = await this.#findExpired(retentionMs);
      hasMore = (await audit.move()) || hasMore;
    }
    return clock.now() + (hasMore ? 100 : tiers.refreshMs / 2);
  }

  /** It answers while the database is away too. */
  status(): Promise<ArchiveStatus> {
    return readStatus(this.#parts);
  }

  async #raiseFormat(): Promise<void> {
    const { redis, keys, clock, registry, tiers, log } = this.#parts;
    const now = Math.round(clock.now());
    const hasOldWorker = (await registry.workers()).some(({ format }) => format === undefined);
    const seenAt = hasOldWorker ? null : await reach(redis.hget(keys.upkeep("marks"), "old-worker"));
    if (seenAt === null) await reach(redis.hset(keys.upkeep("marks"), "old-worker", now));
    else if (now >= Number(seenAt) + QUIET_REFRESHES * tiers.refreshMs) {
      await raiseFormat(redis, keys.metaKey, { ...tiers.meta, knownAt: now + tiers.settleMs });
      await tiers.refresh();
      log.info(`No worker of the first release is left, so the stored format is now ${FORMAT}`);
    }
  }

  /** Goes along each partition's finished tasks, and remembers the time up to which it has come. */
  async #compactLogs(): Promise<void> {
    const { redis, keys, clock, tiers, compactedLogs } = this.#parts;
    const upTo = Math.round(clock.now()) - tiers.options.archiveAfter;
    for (const partition of keys.partitions) {
      const field = `compacted:${partition}`;
      const mark = Number((await reach(redis.hget(keys.upkeep("marks"), field))) ?? 0);
      // A commit can arrive a little after the time that it records.
      for (let from = mark - tiers.refreshMs / 2, skip = 0; ; ) {
        const rows = await reach(
          redis.zrangebyscore(keys.finished(partition), from, upTo, "WITHSCORES", "LIMIT", skip, PAGE),
        );
        const ids = rows.filter((_, index) => index % 2 === 0);
        const lengths = await reach(Promise.all(ids.map((id) => redis.llen(keys.task(id, "log")))));
        for (const [index, id] of ids.entries()) await compactedLogs.compact(id, lengths[index] ?? 0);
        const last = ids.length === PAGE ? Number(rows.at(-1)) : upTo;
        if (ids.length > 0) await reach(redis.hset(keys.upkeep("marks"), field, last));
        if (ids.length < PAGE) break;
        [from, skip] = [last, last === from ? skip + PAGE : 0];
      }
    }
  }

  /** Hands archived tasks whose retention is over to the lane that erases expired tasks. True if there may be more. */
  async #findExpired(retentionMs: number): Promise<boolean> {
    const { redis, keys, clock, tiers, archive } = this.#parts;
    const now = Math.round(clock.now());
    if (now > this.#tombstonesAt + TOMBSTONES_EVERY_MS) {
      await tiers.write((sql) => removeTombstones(sql, now));
      this.#tombstonesAt = now;
    }
    const ids = await archive.expired(now, retentionMs, PAGE);
    const added = await reach(Promise.all(ids.map((id) => redis.addMember(keys.finished(keys.partitionOf(id)), id))));
    return ids.length >= PAGE && added.some(Boolean);
  }
}
