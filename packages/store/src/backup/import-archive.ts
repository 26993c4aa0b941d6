import { setTimeout as delay } from "node:timers/promises";
import { digest, type Head, nextTimer } from "@longhaul/task";
import { dueEntry } from "../agenda/lanes.ts";
import { indexName } from "../archive/entries.ts";
import { groupCommit } from "../archive/group-commit.ts";
import { isInRedis } from "../archive/restore.ts";
import { reach } from "../redis/connection.ts";
import { FORMAT } from "../redis/format.ts";
import type { BackupParts } from "./parts.ts";
import type { Line, TaskLine } from "./records.ts";

/** What a commit needs in order to add a task that neither tier has. */
export interface Vacancy {
  /** The marker that Redis holds for the id, or "". */
  marker: string;
  /** Every later reading of the task must have a greater fence. */
  fence?: number;
}

type ValueLine = Extract<Line, { type: "context-value" }>;

/** The part of an import that concerns the archive, or compaction where there is no database. */
export class ArchiveImporter {
  readonly #parts: BackupParts;
  readonly #liftTombstone: (task: { id: string; fence: number }) => Promise<boolean>;
  readonly #addValue: (value: { context: string; name: string; data: Buffer }) => Promise<boolean>;

  constructor(parts: BackupParts) {
    this.#parts = parts;
    // The row stays, with a fence, and so still stops an archiver that read the task before it was erased.
    this.#liftTombstone = groupCommit(parts.tiers, async (sql, tasks) => {
      for (const { id, fence } of tasks) {
        await sql
          .updateTable("tasks")
          .set({ tier: "redis", fence, finished_at: null, expires_at: null })
          .where("id", "=", id)
          .where("tier", "=", "erased")
          .execute();
      }
      return new Set(tasks);
    });
    this.#addValue = groupCommit(parts.tiers, async (sql, values) => {
      for (const value of values) {
        await sql
          .insertInto("context_values")
          .values({ ...value, fence: 0 })
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      }
      return new Set(values);
    });
  }

  /** A database or a format that is new takes some seconds to reach every process, and nothing may move before that. */
  async untilSettled(): Promise<void> {
    const { tiers } = this.#parts;
    while (tiers.meta.format >= FORMAT && !tiers.mayMove) await delay(100);
  }

  /** Undefined if either tier has the task. An erased task may come back. */
  async vacancyFor(taskId: string): Promise<Vacancy | undefined> {
    const { redis, keys, clock, tiers, archive } = this.#parts;
    if (!tiers.hasDatabase) return { marker: "" };
    const marker = await reach(redis.hget(keys.task(taskId, "commits"), "revision"));
    if (isInRedis(marker ?? "")) return undefined;
    const row = await tiers.read((sql) =>
      sql.selectFrom("tasks").select("tier").where("id", "=", taskId).executeTakeFirst(),
    );
    if (row?.tier !== "erased") return row && (await archive.record(taskId)) ? undefined : { marker: marker ?? "" };
    const fence = Math.round((clock.now() - clock.skipped) * 1000);
    await this.#liftTombstone({ id: taskId, fence });
    return { marker: marker ?? "", fence };
  }

  /** Adds the value unless either tier has the key. Call it only while `Tiers.isArchiving`. */
  async addValue({ context, key, value }: ValueLine): Promise<boolean> {
    const { redis, keys, codec } = this.#parts;
    const hash = keys.context(context, "state");
    if (await reach(redis.hexists(hash, key))) return false;
    const data = codec.pack(JSON.stringify([key, value]));
    return this.#addValue({ context: indexName(keys, hash), name: digest(key), data });
  }

  /** Archives or compacts a task that has just been added, if that is due, so that Redis holds only a few at a time. */
  async putAway(task: TaskLine): Promise<void> {
    const { redis, keys, tiers, handOver, compactedLogs } = this.#parts;
    const { head, lists } = task;
    const { id } = head;
    if (!tiers.mayMove) return;
    if (!tiers.hasDatabase) {
      if (head.finishedAt !== undefined) await compactedLogs.compact(id, lists.log.from + lists.log.entries.length);
      return;
    }
    const copy = this.#isDue(task) ? await handOver.copy(id) : undefined;
    if (!copy || !this.#isDue({ ...task, head: copy.head }) || !(await handOver.move(copy))) return;
    const partition = keys.partitionOf(id);
    await reach(
      Promise.all([
        redis.zrem(keys.parked(keys.finished(partition)), id),
        redis.zrem(keys.parked(keys.unfinished(partition)), id),
        redis.zrem(keys.parked(keys.due(partition)), dueEntry("retention", id)),
      ]),
    );
  }

  /** Workers decide about the others, once they can see all that the import brings. */
  #isDue(task: TaskLine): boolean {
    const { clock, tiers } = this.#parts;
    const { head, status, lists, chores, webhooks, deleting, needed = isLinked(head) } = task;
    const events = lists.log.from + lists.log.entries.length;
    const hasWork = chores.length > 0 || webhooks.some(({ progress }) => progress.cursor < events);
    if (needed || hasWork || deleting || head.deletedAt !== undefined) return false;
    if (head.finishedAt !== undefined) return true;
    const { archiveIdleAfter } = tiers.options;
    const idleAt = head.run.idleAt ?? Date.parse(status.timestamp ?? "");
    const now = clock.now();
    return head.run.phase === "idle" && idleAt + archiveIdleAfter <= now && (nextTimer(head) ?? Infinity) > now;
  }
}

/** An export of the first release does not say which tasks are needed, and any of these may be. */
function isLinked({ parent, cleanupOf, cleanupAs, rerunAs }: Head): boolean {
  return [parent, cleanupOf, cleanupAs, rerunAs].some((link) => link !== undefined);
}
