import type { Change } from "./change.ts";
import { failTask } from "./finish.ts";
import type { Head } from "./head.ts";
import { settle } from "./status.ts";

/** From this many crashes on, a task runs alone, so that it takes no other task down and no other is blamed for it. */
const CRASHES_BEFORE_ALONE = 2;
const CRASHES_BEFORE_FAILING: number = CRASHES_BEFORE_ALONE + 2;

/** Queues a run, unless one is on its way or under way. A live run hears of the change by itself. */
export function wake(change: Change): void {
  const { run, held } = change.head;
  if (run.phase === "idle" && !held) change.setRun({ phase: "queued", wake: run.wake + 1, queuedAt: change.now });
}

export interface Job {
  wake: number;
  /** A worker had the job before, and fell silent. It may have started the task without storing its claim. */
  stalled?: boolean;
}

export interface Claimant extends Job {
  worker: string;
  /** The worker runs nothing else. */
  alone: boolean;
}

export function isStale({ run }: Head, job: Job): boolean {
  return run.phase === "idle" || run.wake !== job.wake;
}

/** A job for a task that is still marked as running means that its worker is gone. */
export function followsCrash({ run }: Head, job: Job): boolean {
  return run.phase === "running" || job.stalled === true;
}

export type ClaimResult = "claimed" | "stale" | "must-run-alone" | "crashed-too-often";

/** Makes `worker` the task's only writer. */
export function claimTask(change: Change, job: Claimant): ClaimResult {
  const { run, startedAt } = change.head;
  if (isStale(change.head, job)) return "stale";

  const crashes = followsCrash(change.head, job) ? run.crashes + 1 : run.crashes;
  if (crashes >= CRASHES_BEFORE_FAILING) {
    const message = `The task's worker stopped ${crashes} times in a row while running it, twice with no other task on it.`;
    failTask(change, { code: "worker_crashed", message });
    return "crashed-too-often";
  }
  if (crashes >= CRASHES_BEFORE_ALONE && !job.alone) return "must-run-alone";

  change.set({ startedAt: startedAt ?? change.now });
  change.setRun({ phase: "running", epoch: run.epoch + 1, worker: job.worker, crashes, stranded: undefined });
  change.tellOperators({ type: "claimed", epoch: run.epoch + 1, takenFrom: run.worker });
  settle(change);
  return "claimed";
}

export function isOwnedBy({ run }: Head, epoch: number): boolean {
  return run.phase === "running" && run.epoch === epoch;
}

/** A task that gets further is not stuck in a loop of crashes. */
export function forgiveCrashes(change: Change): void {
  if (change.head.run.crashes > 0) change.setRun({ crashes: 0 });
}

const MAX_UNREACHED_NAMES = 20;

/** Flags a task whose code no longer reaches some finished steps, and unflags one that does again. True if that is news. */
export function flagUnreached(change: Change, names: string[]): boolean {
  const steps = names.slice(0, MAX_UNREACHED_NAMES);
  if (JSON.stringify(steps) === JSON.stringify(change.head.unreached ?? [])) return false;
  change.set({ unreached: steps.length > 0 ? steps : undefined });
  if (steps.length > 0) change.tellOperators({ type: "steps-unreached", steps });
  return steps.length > 0;
}

/** Ends a run that has nothing to do until a wait closes or a hold is lifted. */
export function suspendRun(change: Change): void {
  change.setRun({ phase: "idle", worker: undefined, crashes: 0, stranded: undefined });
  settle(change);
}

/** Ends a run that has more to do, and queues the next. */
export function handOverRun(change: Change): void {
  suspendRun(change);
  change.tellOperators({ type: "handed-over" });
  wake(change);
}

/** Tells the caller when a task that wants to run has no worker, and when it has one again. */
export function markStranded(change: Change, stranded: boolean): void {
  const { run } = change.head;
  if (run.phase === "idle" || stranded === (run.stranded ?? false)) return;
  change.setRun({ stranded: stranded || undefined });
  settle(change);
}
