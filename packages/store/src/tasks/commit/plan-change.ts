import { randomUUID } from "node:crypto";
import { type Change, isRestart, isTerminal, needsCleanup, stringifyValue } from "@longhaul/task";
import { dueEntry } from "../../agenda/lanes.ts";
import { LISTS } from "../../archive/stored-task.ts";
import type { Tiers } from "../../archive/tiers.ts";
import type { Codec, EncodedEntries } from "../../codec/codec.ts";
import { planEventReads } from "../../outside-events/waiters.ts";
import { FORMAT } from "../../redis/format.ts";
import type { Keys } from "../../redis/keys.ts";
import { planWebhooks } from "../../webhooks/plan.ts";
import { planTallies } from "../catalog/tallies.ts";
import { VALUES_REVISION } from "../conversations.ts";
import type { Heads } from "../heads.ts";
import { movableEvents } from "../old-events.ts";
import { CommitPlan } from "./commit-plan.ts";
import { planCalls } from "./plan-calls.ts";
import { planIndexes } from "./plan-indexes.ts";

/** The `run` lane first checks a task after this long. That check is a commit, so it reaches {@link planArchive}. */
const LASTING_MS = 2000;
/** An unfinished task comes due for the index within this time of a change. */
export const LATEST_INDEX_MS = 5000;

/** Enough for an operator to see what led to a restart. */
const TIMELINE_KEPT_AT_RESTART = 100;

interface PlanParts {
  keys: Keys;
  codec: Codec;
  tiers: Tiers;
  heads: Heads;
}

/** Turns a change into the writes that store it. `slots` is how many runs the task's workers can hold in all. */
export function planChange(parts: PlanParts, change: Change, entries: EncodedEntries, slots: number): CommitPlan {
  const { keys, codec } = parts;
  const { head } = change;
  const { id } = head;
  const due = keys.due(keys.partitionOf(id));
  const plan = new CommitPlan(keys.task(id, "commits"), due);

  if (!change.before) {
    plan.expectAbsent(...LISTS.map((list) => keys.task(id, list)));
    if (head.opensContext) plan.expectAbsent(keys.context(head, "turns"), keys.context(head, "index"));
  }
  if (entries.events.length > 0) plan.publish(keys.task(id, "log"), keys.logChannel(id), entries.events);
  plan.append(keys.task(id, "history"), entries.history);
  plan.append(keys.task(id, "journal"), entries.journal);
  plan.append(
    keys.task(id, "timeline"),
    change.timeline.map((entry) => codec.encode(entry)),
  );
  for (const [index, entry] of change.emptiedSteps)
    plan.command("LSET", keys.task(id, "journal"), index, codec.encode({ ...entry, value: stringifyValue(undefined) }));
  if (isRestart(change)) {
    plan.command("LTRIM", keys.task(id, "journal"), -entries.journal.length, -1);
    plan.command("LTRIM", keys.task(id, "timeline"), -TIMELINE_KEPT_AT_RESTART, -1);
  }
  // The status is kept apart from the head, so that reporting progress conflicts with nobody.
  if (entries.status) plan.set(keys.task(id, "status"), entries.status);
  planIndexes(plan, keys, change);
  planConversation(plan, parts, change);
  planArchive(plan, parts, change);
  planCalls(plan, change);
  planEventReads(plan, change);
  planWebhooks(plan, keys, codec, change);
  if (change.changesHead) {
    parts.heads.plan(plan, change, parts.tiers.mayMove);
    planEnd(plan, keys, change);
    planOldEvents(plan, parts, change);
    planTallies(plan, keys, change);
    planNoticeToWorker(plan, keys, change);
  }
  if (change.changesHead || change.isEmpty) planSemaphores(plan, keys, change, slots);
  return plan;
}

function planConversation(
  plan: CommitPlan,
  { keys, codec, tiers }: PlanParts,
  { head, before, conversation }: Change,
): void {
  if (!before && !head.cleanupOf) plan.command("RPUSH", keys.context(head, "turns"), head.id);
  if (conversation.size === 0) return;
  const values = keys.context(head, "state");
  const mayBeArchived = tiers.hasDatabase && tiers.meta.format >= FORMAT;
  if (mayBeArchived) plan.command("HSET", values, VALUES_REVISION, randomUUID());
  for (const [key, value] of conversation) {
    // The key is quoted, since a lone surrogate would not survive the way to Redis.
    if (value === undefined && !mayBeArchived) plan.command("HDEL", values, JSON.stringify(key));
    else plan.command("HSET", values, JSON.stringify(key), value === undefined ? "" : codec.encodeText(value));
  }
}

/**
 * Has the archive look at an unfinished task that waits or has lived for a while. A quick task costs nothing here, and a
 * finished one is among the finished tasks already.
 */
function planArchive(plan: CommitPlan, { keys, tiers }: PlanParts, change: Change): void {
  const { head, before, now } = change;
  if (!tiers.hasDatabase || !(change.changesHead || change.isEmpty)) return;
  const set = keys.unfinished(keys.partitionOf(head.id));
  const isLasting = head.run.phase === "idle" || now - head.createdAt >= LASTING_MS;
  if (head.finishedAt === undefined) {
    // The time is before the end of any lease, so a worker that has read the task before this change cannot settle it.
    if (isLasting)
      plan.command("ZADD", set, "LT", now + Math.min(tiers.options.archiveAfter, LATEST_INDEX_MS), head.id);
  } else if (before?.run.idleAt !== undefined || now - head.createdAt >= LASTING_MS) plan.command("ZREM", set, head.id);
}

function planEnd(plan: CommitPlan, keys: Keys, { head, before }: Change): void {
  if (head.state === before?.state) return;
  if (needsCleanup(head)) plan.dueNow(dueEntry("cleanup", head.id));
  if (head.state === "completed" && head.cache) {
    plan.command("SET", keys.cachedResult(keys.partitionOf(head.id), head.cache.key), head.id, "PX", head.cache.ttlMs);
  }
}

/** The first release numbers an event by its index in Redis's list, so no event moves while such a process may run. */
function planOldEvents(plan: CommitPlan, { tiers }: PlanParts, { head, before }: Change): void {
  if (before && tiers.mayMove && movableEvents(head) > movableEvents(before))
    plan.dueNow(dueEntry("old-events", head.id));
}

function planNoticeToWorker(plan: CommitPlan, keys: Keys, { head, before, cause }: Change): void {
  const worker = before?.run.worker;
  if (worker === undefined || cause.operation === "run") return;
  plan.command("SPUBLISH", keys.workerChannel(keys.partitionOf(head.id), worker), head.id);
}

/**
 * A task acquires its semaphores before its job is added. It keeps its place in a serial context until it ends. A tenant's
 * share is one job for each slot, and as many again waiting, spread over the partitions: enough to keep every worker
 * busy, and few enough that another tenant's task is never far from the front.
 */
function planSemaphores(plan: CommitPlan, keys: Keys, { head, before }: Change, slots: number): void {
  const turn = head.serial && { key: keys.context(head, "gate"), capacity: 1 };
  const share = {
    key: keys.tenantSemaphore(head),
    capacity: Math.max(1, slots + Math.ceil(slots / keys.partitions.length)),
  };
  // A restart can take the task to another major version, which has a queue of its own.
  if (before && before.major !== head.major) plan.leave({ key: keys.tenantSemaphore(before), capacity: 1 });
  if (head.run.phase !== "idle") {
    const isNews = before !== undefined && before.run.stranded !== head.run.stranded;
    // A task that runs holds them already.
    if (head.run.phase === "running" && head !== before && !isNews) return;
    if (turn) plan.enter(turn);
    plan.enter(share);
    // Blocked tasks are not polled. When a version's workers stop or return, one task tells those behind it.
    if (isNews) plan.wakeWaiters();
    return;
  }
  if (turn && isTerminal(head.state)) plan.leave(turn);
  if (before?.run.phase !== "idle") {
    plan.leave(share);
    plan.command("ZREM", keys.due(keys.partitionOf(head.id)), dueEntry("run", head.id));
  }
}
