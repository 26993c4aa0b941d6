import type { Logger } from "@longhaul/infra";
import { digest, eventWaits, type Head } from "@longhaul/task";
import { dueEntry } from "../agenda/lanes.ts";
import type { ValueCodec } from "../codec/value-codec.ts";
import type { FileStore } from "../files/file-store.ts";
import type { Clock } from "../redis/clock.ts";
import { type Connection, isRefusedForGood, reach } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import { infoOfMasters, scanKeys } from "../redis/nodes.ts";
import type { Tables } from "../sql/tables.ts";
import { CommitBatches } from "../tasks/commit/commit-batches.ts";
import { CommitPlan } from "../tasks/commit/commit-plan.ts";
import { RECEIPT_LIFETIME_MS, type Receipt, requestsIn } from "../tasks/receipts.ts";
import { MARKER_MS } from "./hand-over.ts";
import type { Archive, Archived } from "./reads.ts";
import { isInRedis, type Restorer } from "./restore.ts";
import type { Tiers } from "./tiers.ts";
import { eraseTasks } from "./writes.ts";

/** A row has the time at which Redis was read for it, and can be written this much later. */
const MARGIN_MS = 60_000;
/** One query looks at this many rows, of which few have changed. */
const ROWS_A_QUERY = 5000;
const ROWS_AT_ONCE = 200;

interface RecoveryParts {
  redis: Connection;
  keys: Keys;
  clock: Clock;
  log: Logger;
  codec: ValueCodec;
  tiers: Tiers;
  archive: Archive;
  restorer: Restorer;
  files: FileStore;
}

type Row = Pick<Tables["tasks"], "id" | "fence" | "tier" | "finished_at">;

/**
 * A Redis that was restored from a backup, or that lost writes in a failover, knows less than its database. So whenever a
 * master has restarted or been replaced, this goes through the rows that were written since Redis last noted the time.
 * Each repair is safe beside running workers, and does no harm where Redis has lost nothing.
 */
export class Recovery {
  readonly #parts: RecoveryParts;
  readonly #batches: CommitBatches;

  constructor(parts: RecoveryParts) {
    this.#parts = parts;
    this.#batches = new CommitBatches(parts.redis, "commitChanges");
  }

  async run(): Promise<void> {
    const { redis, keys, clock, log } = this.#parts;
    const marks = keys.upkeep("marks");
    const now = Math.round(clock.now() - clock.skipped);
    const masters = digest(...(await infoOfMasters(redis, "server")).map(({ run_id = "" }) => run_id).sort());
    const [known, inStepAt] = await reach(redis.hmget(marks, "masters", "in-step"));
    if (known !== masters) {
      let rows = 0;
      for await (const page of this.#changedSince(Number(inStepAt ?? 0) - MARGIN_MS)) {
        await Promise.all(page.map((row) => this.#repair(row)));
        rows += page.length;
      }
      if (known !== null) log.info({ rows }, "Redis has restarted, and has been checked against the database");
    }
    await reach(redis.hset(marks, "masters", masters, "in-step", now));
  }

  async *#changedSince(since: number): AsyncGenerator<Row[]> {
    const { tiers, archive } = this.#parts;
    for (let from = 0, last = await archive.lastSeq(); from < last; from += ROWS_A_QUERY) {
      const rows = await tiers.read((sql) =>
        sql
          .selectFrom("tasks")
          .select(["id", "fence", "tier", "finished_at"])
          .where("seq", ">", from)
          .where("seq", "<=", from + ROWS_A_QUERY)
          .where((row) => row("fence", ">=", since * 1000).or("finished_at", ">=", since))
          .execute(),
      );
      for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) yield rows.slice(at, at + ROWS_AT_ONCE);
    }
  }

  async #repair(row: Row): Promise<void> {
    const { redis, keys, archive } = this.#parts;
    const revision = await reach(redis.hget(keys.task(row.id, "commits"), "revision"));
    if (revision === `archived:${row.fence}` || revision === "erased:") return;
    if (row.tier === "erased") return this.#eraseAgain(row, revision);
    if (isInRedis(revision ?? "")) return row.tier === "archive" ? this.#preferRedis(row.id) : undefined;
    const task = await archive.record(row.id);
    if (!task) return this.#forget(row);
    await this.#rememberRequestsAndFiles(task);
    if (task.head.finishedAt === undefined || row.tier === "redis") await this.#bringBack(task.head);
    else await this.#noteEnd(task.head);
  }

  /** Redis has the task, and goes on from there. Lists must not count its row as well. */
  async #preferRedis(id: string): Promise<void> {
    const { keys, clock } = this.#parts;
    const partition = keys.partitionOf(id);
    await this.#commitIf(id, isInRedis, (plan) => {
      plan.command("ZADD", keys.overlap(partition), 0, id);
      plan.command("ZADD", keys.unfinished(partition), "NX", clock.now(), id);
    });
  }

  /** The task expired or was deleted after the backup of Redis, and must not come back. */
  async #eraseAgain({ id }: Row, revision: string | null): Promise<void> {
    const { redis, keys, clock, codec, tiers } = this.#parts;
    if (revision === null) return;
    const stored = await reach(redis.get(keys.task(id, "head")));
    // An import lifts the tombstone before it adds the task, so this reading comes after Redis's.
    const tombstone = await tiers.read((sql) =>
      sql
        .selectFrom("tasks")
        .select("finished_at")
        .where("id", "=", id)
        .where("tier", "=", "erased")
        .executeTakeFirst(),
    );
    if (!tombstone) return;
    if (stored === null) {
      // Only the marker of a waiting task is kept for good.
      if ((await reach(redis.pttl(keys.task(id, "commits")))) === -1) await this.#leaveAnySemaphore(id);
      return this.#expireMarker(id);
    }
    if (codec.decode<Head>(stored).createdAt > (tombstone.finished_at ?? 0)) return;
    await reach(redis.zadd(keys.deleted(keys.partitionOf(id)), "NX", clock.now(), id));
  }

  /** The task began after the backup of Redis and never moved, so all that is left of it is a row for search. */
  async #forget({ id, fence }: Row): Promise<void> {
    await this.#parts.tiers.write(async (sql) => {
      const same = sql.selectFrom("tasks").select("seq").where("id", "=", id).where("fence", "=", fence);
      if (!(await same.where("tier", "=", "redis").executeTakeFirst())) return;
      await eraseTasks(sql, [{ id, turns: "", values: "" }], 0);
      // No tombstone, since the request that made the task may be sent again.
      await sql.deleteFrom("tasks").where("id", "=", id).execute();
    });
  }

  /** Without these, a retried request would make a second task, and the files would never be removed. */
  async #rememberRequestsAndFiles({ head: { id, createdAt }, commits }: Archived): Promise<void> {
    const { redis, keys, clock, files } = this.#parts;
    const leftMs = Math.round(createdAt + RECEIPT_LIFETIME_MS - clock.now());
    for (const { key, fingerprint } of leftMs > 0 ? requestsIn(commits) : []) {
      const receipt: Receipt = { taskId: id, fingerprint };
      await reach(redis.set(keys.receipt(id, key), JSON.stringify(receipt), "PX", leftMs, "NX"));
    }
    if ((await files.filesIn(id)).length > 0) await reach(redis.zadd(keys.files("folders"), "NX", clock.now(), id));
  }

  /** A restore gives the task its timer. It moves out again as any task does. */
  async #bringBack(head: Head): Promise<void> {
    const { redis, keys, restorer } = this.#parts;
    const { id, serial, startedAt, finishedAt, children = [] } = head;
    await restorer.restore(id);
    if (finishedAt !== undefined) return;
    const semaphore = keys.context(head, "gate");
    if (serial && startedAt !== undefined && !(await reach(redis.exists(semaphore))))
      await reach(redis.zadd(semaphore, -1, id));
    // A child may be lost, or may have ended.
    const checks = children.flatMap(({ key }) => [0, dueEntry("child", id, key)]);
    // An outside event may have come while Redis did not know of the wait.
    if (eventWaits(head).length > 0) checks.push(0, dueEntry("event", id));
    if (checks.length > 0) await reach(redis.zadd(keys.due(keys.partitionOf(id)), ...checks));
  }

  /** Redis may know the task as one that waits, and that keeps others of a serial context waiting. */
  async #noteEnd(head: Head): Promise<void> {
    await this.#expireMarker(head.id);
    if (head.serial) await this.#leaveSemaphore(head.id, this.#parts.keys.context(head, "gate"));
  }

  /** Neither tier says any more which context an erased task was of. */
  async #leaveAnySemaphore(id: string): Promise<void> {
    const { redis, keys, log } = this.#parts;
    try {
      for await (const found of scanKeys(redis, keys.contextSemaphorePattern(keys.partitionOf(id)))) {
        for (const key of found) if ((await reach(redis.zscore(key, id))) !== null) await this.#leaveSemaphore(id, key);
      }
    } catch (error) {
      if (!isRefusedForGood(error)) throw error;
      log.warn({ err: error, taskId: id }, "An erased task may still block a serial context, since Redis refuses SCAN");
    }
  }

  #leaveSemaphore(id: string, key: string): Promise<void> {
    return this.#commitIf(
      id,
      (revision) => !isInRedis(revision),
      (plan) => plan.leave({ key, capacity: 1 }),
    );
  }

  /** The marker of a waiting task is kept for good. */
  #expireMarker(id: string): Promise<void> {
    const commits = this.#parts.keys.task(id, "commits");
    return this.#commitIf(
      id,
      (revision) => revision.startsWith("archived:"),
      (plan) => plan.command("PEXPIRE", commits, MARKER_MS, "NX"),
    );
  }

  /** Writes only while the task's revision, or its marker, passes the test. It is "" if Redis has neither. */
  async #commitIf(id: string, test: (revision: string) => boolean, write: (plan: CommitPlan) => void): Promise<void> {
    const { redis, keys } = this.#parts;
    const [commits, partition] = [keys.task(id, "commits"), keys.partitionOf(id)];
    const header = { writer: "recovery", kind: "update", number: 1, after: 0, task: id, checkAt: 0 } as const;
    for (;;) {
      const expected = (await reach(redis.hget(commits, "revision"))) ?? "";
      if (!test(expected)) return;
      const plan = new CommitPlan(commits, keys.due(partition));
      write(plan);
      const [outcome] = await this.#batches.send(partition, plan.finish({ ...header, expected, revision: undefined }));
      if (outcome === "applied") return;
    }
  }
}
