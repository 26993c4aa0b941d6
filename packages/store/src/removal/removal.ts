import { type Cause, deleteTask, type Head, isTerminal, type Owner } from "@longhaul/lifecycle";
import { currentWitness, type Witness } from "../audit/witness.ts";
import { reach } from "../connection.ts";
import type { StoreParts } from "../parts.ts";
import { scanSortedSet } from "../scans.ts";
import { isGone, type TaskVersion } from "../task-reader.ts";
import { eraseTask } from "./erase.ts";
import { isNeeded } from "./needs.ts";
import { leaveLines } from "./places.ts";

const BATCH = 200;
/** What one worker has taken is hidden from the others for this long. */
const LEASE_MS = 30_000;
/** How many of a caller's tasks are deleted before the admin gets an answer. Workers delete the rest. */
const MOST_AT_ONCE = 1000;
const SOONEST_RETRY_MS = 200;
const LATEST_RETRY_MS = 60_000;
/** A run that has lost its task can still store a blob until it hears of that. */
const LAST_WRITES_MS = 60_000;

export interface DeletionCount {
  deleted: number;
  /** Workers will remove these. */
  pending: number;
}

interface Outcome {
  gone: boolean;
  /** When to look at the task's id again. Undefined if nothing of it is left. */
  againInMs?: number;
}

/**
 * Removes tasks that have expired or been deleted. A task's id stands in a sorted set until its keys and then its blobs
 * are gone, so whichever process dies on the way, a worker finishes the job.
 */
export class Removal {
  readonly #parts: StoreParts;

  constructor(parts: StoreParts) {
    this.#parts = parts;
  }

  /** Removes a batch of the tasks that finished `retentionMs` ago or more. True if there may be others. */
  expire(partition: number, retentionMs: number): Promise<boolean> {
    return this.#sweep(this.#parts.keys.finished(partition), retentionMs, async (task) => {
      const needed = await isNeeded(this.#parts, task.head, false);
      if (!needed) await leaveLines(this.#parts, task.head);
      return !needed && (await eraseTask(this.#parts, task)) ? { gone: true } : later(LATEST_RETRY_MS);
    });
  }

  /** Goes on with a batch of the deletions that are not yet done. True if there may be others. */
  resumeDeletions(partition: number, cause: Cause): Promise<boolean> {
    return this.#sweep(this.#parts.keys.deleted(partition), 0, (task) => this.#delete(task, cause));
  }

  async deleteTask(taskId: string, cause: Cause): Promise<DeletionCount> {
    const partition = this.#parts.keys.partitionOf(taskId);
    await this.#order(partition, [taskId], currentWitness());
    const deleted = await this.#deleteNow(partition, [taskId], cause);
    return { deleted, pending: 1 - deleted };
  }

  /** Deletes a caller's uploads, and its tasks with every agent. */
  async deleteCaller(owner: Owner, cause: Cause): Promise<DeletionCount> {
    const { redis, keys, store } = this.#parts;
    await store.blobs.removeUploads(owner);
    const first: { partition: number; ids: string[] }[] = [];
    let found = 0;
    for (const partition of keys.partitions) {
      for await (const page of scanSortedSet(redis, keys.owned(partition, owner))) {
        const ids = page.map(([id]) => id);
        await this.#order(partition, ids, currentWitness());
        if (found < MOST_AT_ONCE) first.push({ partition, ids: ids.slice(0, MOST_AT_ONCE - found) });
        found += ids.length;
      }
    }
    for (const { partition, ids } of first) await this.#deleteNow(partition, ids, cause);
    const left = await Promise.all(keys.partitions.map((each) => reach(redis.zcard(keys.owned(each, owner)))));
    const pending = left.reduce((sum, count) => sum + count, 0);
    return { deleted: Math.max(0, found - pending), pending };
  }

  async #order(partition: number, ids: string[], witness?: Witness): Promise<void> {
    const { redis, keys, store } = this.#parts;
    const orders = ids.flatMap((id) => [id, witness?.describeWrite({ taskId: id }) ?? ""]);
    const lists = [keys.deleted(partition), keys.audit(partition, "tail")];
    if (await reach(redis.orderDeletion(lists, store.clock.now(), orders))) witness?.stored();
  }

  /** Gives how many of them are gone. */
  async #deleteNow(partition: number, ids: string[], cause: Cause): Promise<number> {
    const set = this.#parts.keys.deleted(partition);
    return this.#workOff(set, ids, 0, (task) => this.#delete(task, cause));
  }

  async #sweep(set: string, ageMs: number, remove: (task: TaskVersion) => Promise<Outcome>): Promise<boolean> {
    const { redis, store } = this.#parts;
    const [, ...ids] = await reach(redis.takeDue(set, store.clock.skipped - ageMs, LEASE_MS, BATCH));
    await this.#workOff(set, ids, ageMs, remove);
    return ids.length === BATCH;
  }

  /** The scores in `set` lie `ageMs` before the time to act. Gives how many of the tasks are gone. */
  async #workOff(
    set: string,
    ids: string[],
    ageMs: number,
    remove: (task: TaskVersion) => Promise<Outcome>,
  ): Promise<number> {
    const { redis, keys, store } = this.#parts;
    const done: string[] = [];
    const attempts = ids.map(async (id) => {
      const task = await store.tasks.read(id);
      const { gone, againInMs }: Outcome = task ? await remove(task).catch(unlessGone) : { gone: true };
      if (gone) await store.blobs.removeTask(id);
      if (againInMs === undefined) done.push(id);
      else await reach(redis.postpone(set, id, store.clock.now() - ageMs + againInMs));
      return gone;
    });
    // One task that fails must not keep the others on the list.
    await Promise.allSettled(attempts);
    const [any] = done;
    if (any !== undefined) {
      const partition = keys.partitionOf(any);
      for (const list of [keys.finished(partition), keys.deleted(partition)]) await reach(redis.zrem(list, done));
    }
    return (await Promise.all(attempts)).filter(Boolean).length;
  }

  async #delete(found: TaskVersion, cause: Cause): Promise<Outcome> {
    const { keys, store } = this.#parts;
    const now = store.clock.now();
    const hide = async (task: TaskVersion): Promise<TaskVersion> => {
      const result = await store.update(task, cause, deleteTask, { evenIfFull: true });
      return result.outcome === "applied" ? result.version : task;
    };
    // A clean-up undoes what its task did, so it is left to finish.
    if (found.head.cleanupOf && !isTerminal(found.head.state)) return backOff(now - found.head.createdAt);
    const task = isTerminal(found.head.state) ? found : await hide(found);
    const { head } = task;

    await leaveLines(this.#parts, head);
    if (!(await isNeeded(this.#parts, head, true))) {
      const copy = cleanupAfter(head);
      if (copy) await this.#order(keys.partitionOf(copy), [copy]);
      if (await eraseTask(this.#parts, task)) {
        const mayStillRun = head.state !== "completed" && head.run.epoch > 0;
        const quietIn = (head.finishedAt ?? 0) + LAST_WRITES_MS - now;
        return { gone: true, againInMs: mayStillRun && quietIn > 0 ? quietIn : undefined };
      }
    }
    await hide(task);
    return backOff(now - (head.deletedAt ?? now));
  }
}

/** A clean-up holds its task's message and results, and its caller does not know of it. So it is deleted with it. */
function cleanupAfter({ cleanupAs, cleanupOf, rerunAs }: Head): string | undefined {
  return cleanupOf ? rerunAs : cleanupAs;
}

function later(againInMs: number): Outcome {
  return { gone: false, againInMs };
}

function backOff(waitedMs: number): Outcome {
  return later(Math.min(Math.max(Math.round(waitedMs / 2), SOONEST_RETRY_MS), LATEST_RETRY_MS));
}

/** Another process may be removing the same task. */
function unlessGone(error: unknown): Outcome {
  if (isGone(error)) return { gone: true };
  throw error;
}
