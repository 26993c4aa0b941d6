import { eventWaits, type Head } from "@longhaul/task";
import { dueEntry } from "../agenda/lanes.ts";
import { LISTS, type ListName } from "../archive/stored-task.ts";
import { reach } from "../redis/connection.ts";
import type { IndexEntry, Keys } from "../redis/keys.ts";
import { CommitBatches } from "../tasks/commit/commit-batches.ts";
import type { CommitPlan } from "../tasks/commit/commit-plan.ts";
import { Writer } from "../tasks/commit/committer.ts";
import { planDraftedList, planWholeTask } from "../tasks/commit/plan-whole-task.ts";
import { indexEntries, possibleDueEntries } from "../tasks/footprint.ts";
import { type Receipt, receiptField } from "../tasks/receipts.ts";
import { entryOf, progressField } from "../webhooks/layout.ts";
import type { Vacancy } from "./import-archive.ts";
import type { BackupParts } from "./parts.ts";
import type { Line, TaskLine } from "./records.ts";

/** The pages of a task whose import was cut off lapse after this. */
const PAGES_KEPT_MS: number = 24 * 60 * 60 * 1000;

/** The sets from which workers take what to do. */
export function workSets(keys: Keys, partition: number): string[] {
  return [
    keys.due(partition),
    keys.webhooksDue(partition),
    keys.finished(partition),
    keys.deleted(partition),
    keys.unfinished(partition),
  ];
}

/** Writes tasks, each whole or not at all. What they would have workers do is parked. */
export class TaskImporter {
  readonly #parts: BackupParts;
  readonly #batches: CommitBatches;
  readonly #id: string = new Writer().id;

  constructor(parts: BackupParts) {
    this.#parts = parts;
    this.#batches = new CommitBatches(parts.redis, "commitChanges");
  }

  /** Sets a page of a large task aside until the task's own line comes. */
  async addPage({ taskId, list, entries }: Extract<Line, { type: "entries" }>): Promise<void> {
    const key = this.#aside(taskId, list);
    const texts = entries.map((entry) => this.#parts.codec.encode(entry));
    await reach(this.#parts.redis.setAside(key, PAGES_KEPT_MS, texts));
  }

  /** False if the task is there already, as it is known to be without a `vacancy`. It is then left as it is. */
  async addTask(task: TaskLine, vacancy: Vacancy | undefined): Promise<boolean> {
    const paged = LISTS.filter((list) => task.lists[list].from > 0);
    const isAdded = vacancy !== undefined && (await this.#write(task, paged, vacancy));
    for (const list of paged) await reach(this.#parts.redis.unlink(this.#aside(task.head.id, list)));
    return isAdded;
  }

  async #write(task: TaskLine, paged: ListName[], { marker, fence }: Vacancy): Promise<boolean> {
    const { redis, keys, clock } = this.#parts;
    const { id } = task.head;
    const now = clock.now();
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

    const plan = this.#plan({ ...task, head: awake(task.head, now) }, now);
    if (fence !== undefined) plan.command("HSET", keys.task(id, "commits"), "fence", fence);
    const header = {
      writer: this.#id,
      kind: "update",
      number: 1,
      after: 0,
      expected: marker,
      revision: `${this.#id}.1`,
      task: id,
      checkAt: 0,
    } as const;
    const [outcome] = await this.#batches.send(keys.partitionOf(id), plan.finish(header));
    return outcome === "applied";
  }

  #plan(task: TaskLine, now: number): CommitPlan {
    const { keys, codec, tiers } = this.#parts;
    const { head, status, lists, turn } = task;
    const { id, cache, finishedAt = 0 } = head;
    const partition = keys.partitionOf(id);
    const commits = Object.fromEntries(task.receipts.map(({ key, fingerprint }) => [receiptField(key), fingerprint]));
    const fields = task.webhooks.flatMap(({ key, webhook, progress }) => [
      [key, JSON.stringify(webhook)],
      [progressField(key), JSON.stringify(progress)],
    ]);
    const plan = planWholeTask(keys, codec, { head, status, commits, webhooks: Object.fromEntries(fields) });

    for (const list of LISTS) {
      if (lists[list].from > 0) planDraftedList(plan, this.#aside(id, list), keys.task(id, list));
      plan.append(
        keys.task(id, list),
        lists[list].entries.map((entry) => codec.encode(entry)),
      );
    }
    if (turn !== undefined) plan.command("ZADD", keys.context(head, "gate"), turn, id);
    const cachedForMs = cache && head.state === "completed" ? Math.floor(finishedAt + cache.ttlMs - now) : 0;
    if (cache && cachedForMs > 0) plan.command("SET", keys.cachedResult(partition, cache.key), id, "PX", cachedForMs);

    // The id of a task that was removed a moment ago is still listed, and workers would remove this one too.
    for (const set of [keys.deleted(partition), keys.finished(partition)]) plan.command("ZREM", set, id);
    if (tiers.hasDatabase && head.finishedAt === undefined) {
      plan.command("ZADD", keys.parked(keys.unfinished(partition)), now, id);
    }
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

/** An export does not say which tasks queue for a limit, so a task that did asks for its place again at once. */
function awake(head: Head, now: number): Head {
  return { ...head, waits: head.waits.map((wait) => (wait.kind === "limit" ? { ...wait, expiresAt: now } : wait)) };
}

/** An export has no jobs. The `run` lane takes a task through its semaphores, oldest first, and adds one. */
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
  for (const entry of possibleDueEntries(head)) if (chores.includes(entry)) add(keys.due(partition), entry, 0);
  // The export may have read an outside event after its dispatch, and the task before that reached it.
  if (eventWaits(head).length > 0) add(keys.due(partition), dueEntry("event", id), 0);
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
