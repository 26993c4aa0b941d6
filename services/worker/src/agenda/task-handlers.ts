import { deliverEvents } from "@longhaul/operations";
import { newTaskIds, type Store, type TaskRecord } from "@longhaul/store";
import { type Actor, Change, cleanupTask, eventWaits, fireTimers, linkCleanup, nextTimer } from "@longhaul/task";

const SOONEST_JOB_CHECK_MS = 2000;
const LATEST_JOB_CHECK_MS = 30_000;

interface Context {
  store: Pick<Store, "tasks" | "clock" | "outsideEvents">;
  actor: Actor;
}

/**
 * Sees that a task which should run has a job. A semaphore may just have admitted the task, or its job may have been
 * removed. The older a task is, the less often workers check it.
 */
export async function reconcile(
  { store, actor }: Context,
  { head, revision }: TaskRecord,
  now: number,
): Promise<number | undefined> {
  if (head.run.phase === "idle") return undefined;
  const checkAt = now + Math.min(Math.max((now - head.createdAt) / 2, SOONEST_JOB_CHECK_MS), LATEST_JOB_CHECK_MS);
  const change = Change.to(head, { actor, operation: "reconcile" }, now);
  return (await store.tasks.commit(change, revision, { checkAt })).outcome === "conflict" ? now : checkAt;
}

/** Ends sleeps, timed-out waits and overdue tasks. It needs no slot and no agent code, so any worker does it. */
export async function fireDueTimers({ store, actor }: Context, task: TaskRecord): Promise<number | undefined> {
  // An outside event that came in time goes first.
  if (eventWaits(task.head).length > 0) return (await deliverEvents({ store, actor }, task)).nextTimer;
  const result = await store.tasks.update(task, { actor, operation: "timer" }, fireTimers);
  return nextTimer(result.outcome === "applied" ? result.version.head : task.head);
}

/** Starts the task that cleans up after an ended one. The ended task records its id first, so that there is only one. */
export async function startCleanup({ store, actor }: Context, ended: TaskRecord): Promise<undefined> {
  const { head } = ended;
  const cause = { actor, operation: "cleanup" };
  const proposed = newTaskIds(head.owner, head.contextId).id;
  let id = proposed;
  await store.tasks.update(ended, cause, (change) => {
    id = linkCleanup(change, proposed);
  });
  const [[message], journal] = await Promise.all([store.tasks.history(head.id, 0, 1), store.tasks.journal(head.id)]);
  // A conflict means that the clean-up exists already.
  await store.tasks.create(cleanupTask({ head, message, journal }, id, cause, store.clock.now()));
}
