import { type Cause, deleteTask, type Head, isTerminal, type Owner, type TaskVersion } from "@longhaul/task";
import { type AuditContext, currentAuditContext } from "../../audit/context.ts";
import { LISTS } from "../../outside-events/layout.ts";
import { isOutage, reach } from "../../redis/connection.ts";
import type { LabelFilter } from "../../search/labelled.ts";
import { idsByPage } from "../bands.ts";
import { isGone } from "../record.ts";
import { eraseTask } from "./erase.ts";
import { isNeeded } from "./needs.ts";
import type { RemovalParts } from "./parts.ts";
import { leaveLines } from "./places.ts";

/** How many tasks are deleted before the admin gets an answer. Workers delete the rest. */
const MOST_AT_ONCE = 1000;
const SOONEST_RETRY_MS = 200;
const LATEST_RETRY_MS = 60_000;
/** A run that has lost its task can still store a file until it learns of the loss. */
const LAST_WRITES_MS = 60_000;

export interface DeletionCount {
  deleted: number;
  /** Workers will remove these. */
  pending: number;
}

/**
 * Removes tasks that have expired or been deleted. A task's id stays in the agenda until its keys and then its files
 * are gone, so whichever process dies on the way, a worker finishes the job.
 */
export class Removal {
  readonly #parts: RemovalParts;

  constructor(parts: RemovalParts) {
    this.#parts = parts;
  }

  /**
   * Removes a finished task if its retention is over: its agent's own, or else `retentionMs`. Gives the time of the next
   * try, or undefined if the task needs none.
   */
  async expire(taskId: string, retentionMs: number): Promise<number | undefined> {
    const { tasks, clock, files } = this.#parts;
    const task = await tasks.get(taskId);
    if (task) {
      const expiresAt = (task.head.finishedAt ?? Infinity) + (task.head.retentionMs ?? retentionMs);
      // The archive finds its own expired tasks.
      if (expiresAt > clock.now()) return task.archived || expiresAt === Infinity ? undefined : expiresAt;
      const needed = await isNeeded(this.#parts, task.head, false);
      if (!needed) await leaveLines(this.#parts, task.head);
      if (needed || !(await eraseTask(this.#parts, task))) return clock.now() + LATEST_RETRY_MS;
    }
    await files.removeTask(taskId);
    return undefined;
  }

  /** Removes a task that an admin has deleted. Gives the time of the next try, or undefined if the task is gone. */
  async erase(taskId: string, cause: Cause): Promise<number | undefined> {
    const task = await this.#parts.tasks.get(taskId);
    if (!task) return this.#removeRemains(taskId);
    // Another process may be removing the same task.
    return this.#delete(task, cause).catch((error) =>
      isGone(error) ? this.#removeRemains(taskId) : Promise.reject(error),
    );
  }

  async deleteTask(taskId: string, cause: Cause): Promise<DeletionCount> {
    const partition = this.#parts.keys.partitionOf(taskId);
    await this.#order(partition, [taskId], currentAuditContext());
    const deleted = await this.#deleteNow([taskId], cause);
    return { deleted, pending: 1 - deleted };
  }

  /** Deletes a caller's uploads and outside events, and its tasks with every agent. */
  async deleteCaller(owner: Owner, cause: Cause): Promise<DeletionCount> {
    const { keys, files, indexes } = this.#parts;
    await files.removeUploads(owner);
    await this.#parts.outsideEvents.erase(owner.tenant, LISTS.ofSender(owner.subject));
    const sources = keys.partitions.map((partition) => ({ key: keys.owned(partition, owner), bands: [0] }));
    const owned = idsByPage((after) => indexes.page(sources, { size: MOST_AT_ONCE, after }));
    const count = await this.#deleteAll(owned, cause);
    const { total: pending } = await indexes.page(sources, { size: 1 });
    return { deleted: Math.max(0, count.deleted + count.pending - pending), pending };
  }

  /** Deletes a tenant's tasks that have all of the labels. */
  deleteLabelled(filter: LabelFilter, cause: Cause): Promise<DeletionCount> {
    return this.#deleteAll(this.#parts.labelled(filter), cause);
  }

  async #deleteAll(pages: AsyncIterable<string[]>, cause: Cause): Promise<DeletionCount> {
    const { keys } = this.#parts;
    const first: string[] = [];
    let found = 0;
    for await (const ids of pages) {
      for (const partition of keys.partitions) {
        const own = ids.filter((id) => keys.partitionOf(id) === partition);
        if (own.length > 0) await this.#order(partition, own, currentAuditContext());
      }
      first.push(...ids.slice(0, MOST_AT_ONCE - first.length));
      found += ids.length;
    }
    const deleted = await this.#deleteNow(first, cause);
    return { deleted, pending: found - deleted };
  }

  async #order(partition: number, ids: string[], auditContext?: AuditContext): Promise<void> {
    const { redis, keys, clock } = this.#parts;
    const orders = ids.flatMap((id) => [id, auditContext?.describeWrite({ taskId: id }) ?? ""]);
    const lists = [keys.deleted(partition), keys.audit(partition, "tail")];
    if (await reach(redis.orderDeletion(lists, clock.now(), orders))) auditContext?.stored();
  }

  /** Gives how many of the tasks are gone. The others stay due for the workers. */
  async #deleteNow(ids: string[], cause: Cause): Promise<number> {
    const retries = await Promise.all(ids.map((id) => this.erase(id, cause)));
    return retries.filter((at) => at === undefined).length;
  }

  async #removeRemains(taskId: string): Promise<undefined> {
    const { keys, files, agenda } = this.#parts;
    await files.removeTask(taskId);
    await agenda.put("expire", keys.partitionOf(taskId), taskId, undefined);
  }

  async #delete(found: TaskVersion, cause: Cause): Promise<number | undefined> {
    const { keys, clock, tasks, agenda } = this.#parts;
    const now = clock.now();
    const hide = async (task: TaskVersion): Promise<TaskVersion> => {
      const result = await tasks.update(task, cause, deleteTask, { evenIfFull: true });
      return result.outcome === "applied" ? result.version : task;
    };
    // A clean-up undoes what its task did, so it is left to finish.
    if (found.head.cleanupOf && !isTerminal(found.head.state)) return backOff(found.head.createdAt, now);
    const task = isTerminal(found.head.state) ? found : await hide(found);
    const { head } = task;

    await leaveLines(this.#parts, head);
    await this.#parts.outsideEvents.erase(head.owner.tenant, LISTS.ofEmitter(head.id));
    if (!(await isNeeded(this.#parts, head, true))) {
      const copy = cleanupAfter(head);
      if (copy) await this.#order(keys.partitionOf(copy), [copy]);
      // While the database is away, a task in Redis is hidden, and waits for its tombstone.
      if (await eraseTask(this.#parts, task).catch((error) => (isOutage(error) ? false : Promise.reject(error)))) {
        const mayStillRun = head.state !== "completed" && head.run.epoch > 0;
        const quietAt = (head.finishedAt ?? 0) + LAST_WRITES_MS;
        await this.#removeRemains(head.id);
        // Only a process that has read the task knows whether its run may still store files. So it overrides a worker
        // that has taken the entry in the meantime and found the task gone.
        await agenda.put(
          "erase",
          keys.partitionOf(head.id),
          head.id,
          mayStillRun && quietAt > now ? quietAt : undefined,
        );
        return undefined;
      }
    }
    await hide(task);
    return backOff(head.deletedAt ?? now, now);
  }
}

/** A clean-up holds its task's message and results, and its caller does not know of it. So it is deleted with it. */
function cleanupAfter({ cleanupAs, cleanupOf, rerunAs }: Head): string | undefined {
  return cleanupOf ? rerunAs : cleanupAs;
}

function backOff(since: number, now: number): number {
  return now + Math.min(Math.max(Math.round((now - since) / 2), SOONEST_RETRY_MS), LATEST_RETRY_MS);
}
