import type { Head } from "@longhaul/lifecycle";
import { CommitBatches } from "../commit-batches.ts";
import { CommitPlan } from "../commit-plan.ts";
import { Writer } from "../committer.ts";
import { reach } from "../connection.ts";
import { dueEntry } from "../due.ts";
import { type IndexEntry, indexEntries, possibleChores } from "../footprint.ts";
import type { Keys } from "../keys.ts";
import type { ListName } from "../lists.ts";
import type { StoreParts } from "../parts.ts";
import { type Receipt, receiptField } from "../receipts.ts";
import { entryOf, progressField } from "../webhooks/layout.ts";
import { LISTS, type Line, type TaskLine } from "./records.ts";

/** The pages of a task whose import was cut off lapse after this. */
const PAGES_KEPT_MS: number = 24 * 60 * 60 * 1000;

/** The sets from which workers take what to do. */
export function workSets(keys: Keys, partition: number): string[] {
  return [keys.due(partition), keys.webhooksDue(partition), keys.finished(partition), keys.deleted(partition)];
}

/** Writes tasks, each whole or not at all. What they would have workers do is parked. */
export class TaskImporter {
  readonly #parts: StoreParts;
  readonly #batches: CommitBatches;
  readonly #id: string = new Writer().id;

  constructor(parts: StoreParts) {
    this.#parts = parts;
    this.#batches = new CommitBatches(parts.redis, "commitChanges");
  }

  /** Sets a page of a large task aside until the task's own line comes. */
  async addPage({ taskId, list, entries }: Extract<Line, { type: "entries" }>): Promise<void> {
    const key = this.#aside(taskId, list);
    const texts = entries.map((entry) => JSON.stringify(entry));
    await reach(this.#parts.redis.setAside(key, PAGES_KEPT_MS, texts));
  }

  /** False if the task is there already. It is then left as it is. */
  async addTask(task: TaskLine): Promise<boolean> {
    const { redis, keys, store } = this.#parts;
    const { id } = task.head;
    const now = store.clock.now();
    const paged = LISTS.filter((list) => task.lists[list].from > 0);
    for (const list of paged) {
      if ((await reach(redis.llen(this.#aside(id, list)))) === task.lists[list].from) continue;
      throw new Error(`Redis has lost a part of task ${id} while it was being imported.`);
    }
    // First, so that a retried request never finds the task without its receipt and makes a second.
    const receipts = task.receipts.filter(({ expiresAt }) => expiresAt > now);
    const receiptWrites = receipts.map(({ key, fingerprint, expiresAt }) => {
      const receipt: Receipt = { taskId: id, fingerprint };
      return reach(redis.set(keys.receipt(id, key), JSON.stringify(receipt), "PX", expiresAt - now, "NX"));
    });
    await Promise.all(receiptWrites);

    const plan = this.#plan({ ...task, head: awake(task.head, now), receipts }, now);
    const header = {
      writer: this.#id,
      number: 1,
      after: 0,
      expected: "",
      revision: `${this.#id}.1`,
      task: id,
      checkAt: 0,
    };
    const [outcome] = await this.#batches.send(keys.partitionOf(id), plan.finish(header));
    for (const list of paged) await reach(redis.unlink(this.#aside(id, list)));
    return outcome === "applied";
  }

  #plan(task: TaskLine, now: number): CommitPlan {
    const { keys } = this.#parts;
    const { head, status, lists, turn } = task;
    const { id, cache, finishedAt = 0 } = head;
    const partition = keys.partitionOf(id);
    const commits = keys.task(id, "commits");
    const plan = new CommitPlan(commits, keys.due(partition));

    for (const list of LISTS) {
      if (lists[list].from > 0) {
        plan.command("RENAME", this.#aside(id, list), plan.name(keys.task(id, list)));
        plan.command("PERSIST", keys.task(id, list));
      }
      plan.append(
        keys.task(id, list),
        lists[list].entries.map((entry) => JSON.stringify(entry)),
      );
    }
    plan.command("SET", keys.task(id, "head"), JSON.stringify(head));
    plan.command("SET", keys.task(id, "status"), JSON.stringify(status));
    for (const { key } of task.receipts) plan.command("HSET", commits, receiptField(key), "");
    for (const { key, webhook, progress } of task.webhooks) {
      const fields = [key, JSON.stringify(webhook), progressField(key), JSON.stringify(progress)];
      plan.command("HSET", keys.task(id, "webhooks"), ...fields);
    }
    if (!head.cleanupOf) plan.command("RPUSH", keys.context(head, "turns"), id);
    if (turn !== undefined) plan.command("ZADD", keys.context(head, "gate"), turn, id);
    const cachedForMs = cache && head.state === "completed" ? Math.floor(finishedAt + cache.ttlMs - now) : 0;
    if (cache && cachedForMs > 0) plan.command("SET", keys.cachedResult(partition, cache.key), id, "PX", cachedForMs);

    const work = workSets(keys, partition);
    for (const { key, member, score } of entriesOf(keys, task, now)) {
      plan.command("ZADD", work.includes(key) ? keys.parked(key) : key, score, member);
    }
    return plan;
  }

  #aside(taskId: string, list: ListName): string {
    const { keys } = this.#parts;
    return `${keys.parked(keys.task(taskId, list))}:${this.#id}`;
  }
}

/** The lines of limits do not move, so a task that stood in one asks for its place again at once. */
function awake(head: Head, now: number): Head {
  return { ...head, waits: head.waits.map((wait) => (wait.kind === "limit" ? { ...wait, expiresAt: now } : wait)) };
}

/** No job moves: the reconciler takes a task through its gates, oldest first, and adds one. */
function entriesOf(
  keys: Keys,
  { head, status, lists, chores, webhooks, deleting }: TaskLine,
  now: number,
): IndexEntry[] {
  const { id, owner } = head;
  const partition = keys.partitionOf(id);
  const entries = indexEntries(keys, head, Date.parse(status.timestamp ?? ""));
  const add = (key: string, member: string, score: number): void => void entries.push({ key, member, score });

  if (head.run.phase !== "idle") add(keys.due(partition), dueEntry("run", id), head.createdAt);
  for (const chore of possibleChores(head)) if (chores.includes(chore)) add(keys.due(partition), chore, 0);
  if (deleting) add(keys.deleted(partition), id, now);
  for (const { key, progress } of webhooks) {
    const entry = entryOf({ taskId: id, key });
    const isBehind = progress.cursor < lists.log.from + lists.log.entries.length;
    if (isBehind) add(keys.webhooksDue(partition), entry, progress.retry?.at ?? now);
    if (!progress.failed) continue;
    for (const tenant of [undefined, owner.tenant])
      add(keys.failedWebhooks(partition, tenant), entry, progress.failed.at);
  }
  return entries;
}
