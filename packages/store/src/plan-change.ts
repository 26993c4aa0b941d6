import type { Packed } from "@longhaul/blobs";
import { type Change, isTerminal, needsCleanup } from "@longhaul/lifecycle";
import { planTallies } from "./catalog/tallies.ts";
import { CommitPlan } from "./commit-plan.ts";
import { dueEntry } from "./due.ts";
import type { Keys } from "./keys.ts";
import { planCalls } from "./plan-calls.ts";
import { planIndexes } from "./plan-indexes.ts";
import { planWebhooks } from "./webhooks/plan.ts";

/** Turns a change into the writes that store it. `slots` is how many runs the task's workers can hold in all. */
export function planChange(keys: Keys, change: Change, packed: Packed, slots: number): CommitPlan {
  const { head } = change;
  const { id } = head;
  const due = keys.due(keys.partitionOf(id));
  const plan = new CommitPlan(keys.task(id, "commits"), due);

  if (packed.events.length > 0) plan.publish(keys.task(id, "log"), keys.logChannel(id), packed.events);
  plan.append(keys.task(id, "history"), packed.history);
  plan.append(keys.task(id, "journal"), packed.journal);
  plan.append(
    keys.task(id, "timeline"),
    change.timeline.map((entry) => JSON.stringify(entry)),
  );
  planStatus(plan, keys, change, packed);
  planIndexes(plan, keys, change);
  planConversation(plan, keys, change);
  planCalls(plan, change);
  planWebhooks(plan, keys, change);
  if (change.changesHead) {
    plan.command("SET", keys.task(id, "head"), JSON.stringify(head));
    planEnd(plan, keys, change);
    planTallies(plan, keys, change);
    planNoticeToWorker(plan, keys, change);
  }
  if (change.changesHead || change.isEmpty) planGates(plan, keys, change, slots);
  return plan;
}

/** The status is kept apart from the head, so that reporting progress conflicts with nobody. */
function planStatus(plan: CommitPlan, keys: Keys, { head }: Change, { status }: Packed): void {
  if (status) plan.command("SET", keys.task(head.id, "status"), JSON.stringify(status));
}

function planConversation(plan: CommitPlan, keys: Keys, { head, before, conversation }: Change): void {
  if (!before && !head.cleanupOf) plan.command("RPUSH", keys.context(head, "turns"), head.id);
  for (const [key, value] of conversation) {
    // As JSON, since a lone surrogate would not survive the way to Redis.
    if (value === undefined) plan.command("HDEL", keys.context(head, "state"), JSON.stringify(key));
    else plan.command("HSET", keys.context(head, "state"), JSON.stringify(key), value);
  }
}

function planEnd(plan: CommitPlan, keys: Keys, { head, before }: Change): void {
  if (head.state === before?.state) return;
  if (needsCleanup(head)) plan.dueNow(dueEntry("cleanup", head.id));
  if (head.state === "completed" && head.cache) {
    plan.command("SET", keys.cachedResult(keys.partitionOf(head.id), head.cache.key), head.id, "PX", head.cache.ttlMs);
  }
}

function planNoticeToWorker(plan: CommitPlan, keys: Keys, { head, before, cause }: Change): void {
  const worker = before?.run.worker;
  if (worker === undefined || cause.operation === "run") return;
  plan.command("SPUBLISH", keys.workerChannel(keys.partitionOf(head.id), worker), head.id);
}

/**
 * A task passes its gates before its job is added. It keeps its place in a serial context until it ends. A tenant's
 * share is one job for each slot, and as many again waiting, spread over the partitions: enough to keep every worker
 * busy, and few enough that another tenant's task is never far from the front.
 */
function planGates(plan: CommitPlan, keys: Keys, { head, before }: Change, slots: number): void {
  const turn = head.serial && { key: keys.context(head, "gate"), capacity: 1 };
  const share = {
    key: keys.tenantGate(head),
    capacity: Math.max(1, slots + Math.ceil(slots / keys.partitions.length)),
  };
  if (head.run.phase !== "idle") {
    const isNews = before !== undefined && before.run.stranded !== head.run.stranded;
    // A task that runs has passed them.
    if (head.run.phase === "running" && head !== before && !isNews) return;
    if (turn) plan.enter(turn);
    plan.enter(share);
    // Nothing looks at a task that stands in line, so news of its workers is passed down the line.
    if (isNews) plan.rouseLine();
    return;
  }
  if (turn && isTerminal(head.state)) plan.leave(turn);
  if (before?.run.phase !== "idle") {
    plan.leave(share);
    plan.command("ZREM", keys.due(keys.partitionOf(head.id)), dueEntry("run", head.id));
  }
}
