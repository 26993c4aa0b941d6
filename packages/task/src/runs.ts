import type { Change } from "./change.ts";
import { failTask } from "./finish.ts";
import type { Head } from "./head.ts";
import { isTerminal } from "./machine.ts";
import { settle } from "./status.ts";

/**
 * The share of a worker's capacity for suspects that a task takes, indexed by its count of unexplained crashes. Up to three
 * do not make it a suspect. It fails after the last, having twice been the only suspect on a worker that died.
 */
const SUSPECT_SHARES: number[] = [0, 0, 0, 0, 1 / 16, 1 / 4, 1, 1];
/** A run that is cut off while its worker keeps running cannot blame other tasks, so it fails sooner. */
const BREAKS_BEFORE_FAILING = 4;

/** Queues a run, unless the task is paused, queued or running. The store notifies a running task's worker of the change. */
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
}

export function isStale({ run }: Head, job: Job): boolean {
  return run.phase === "idle" || run.wake !== job.wake;
}

/** A job for a task that is still marked as running means that its worker is gone. */
export function followsCrash({ run }: Head, job: Job): boolean {
  return run.phase === "running" || job.stalled === true;
}

function countCrashes(head: Head, job: Job): number {
  return head.run.crashes + (followsCrash(head, job) ? 1 : 0);
}

/** Zero for a task that may run beside any others. */
export function suspectShare(head: Head, job: Job): number {
  return isStale(head, job) ? 0 : (SUSPECT_SHARES[countCrashes(head, job)] ?? 0);
}

export type ClaimResult = "claimed" | "stale" | "crashed-too-often";

/** Makes `worker` the task's only writer. */
export function claimTask(change: Change, job: Claimant): ClaimResult {
  const { run, startedAt } = change.head;
  if (isStale(change.head, job)) return "stale";

  const crashes = countCrashes(change.head, job);
  if (crashes >= (run.worker === job.worker ? BREAKS_BEFORE_FAILING : SUSPECT_SHARES.length)) {
    const message = `The task's run was cut off ${crashes} times in a row, with no step finished in between.`;
    failTask(change, { code: "worker_crashed", message });
    return "crashed-too-often";
  }

  change.set({ startedAt: startedAt ?? change.now });
  change.setRun({ phase: "running", epoch: run.epoch + 1, worker: job.worker, crashes, stranded: undefined });
  change.tellOperators({ type: "claimed", epoch: run.epoch + 1, takenFrom: run.worker });
  settle(change);
  return "claimed";
}

export function isOwnedBy({ run }: Head, epoch: number): boolean {
  return run.phase === "running" && run.epoch === epoch;
}

/** A task that finishes a step is not stuck in a loop of crashes, so its count starts again. */
export function forgiveCrashes(change: Change): void {
  if (change.head.run.crashes > 0) change.setRun({ crashes: 0, charges: undefined });
}

const MAX_UNREACHED_NAMES = 20;

/** Records the finished steps that the task's code no longer reaches. True if there are some, and the list has changed. */
export function flagUnreached(change: Change, names: string[]): boolean {
  const steps = names.slice(0, MAX_UNREACHED_NAMES);
  if (JSON.stringify(steps) === JSON.stringify(change.head.unreached ?? [])) return false;
  change.set({ unreached: steps.length > 0 ? steps : undefined });
  if (steps.length > 0) change.tellOperators({ type: "steps-unreached", steps });
  return steps.length > 0;
}

/** Ends a run that has nothing to do until a wait closes or a hold is lifted. */
export function suspendRun(change: Change, recheckAt?: number): void {
  forgiveCrashes(change);
  change.setRun({ phase: "idle", worker: undefined, stranded: undefined, recheckAt, idleAt: change.now });
  settle(change);
}

/** The executor of the suspended run with this epoch has done nothing since, so the task needs no replay. */
export function confirmSuspension(change: Change, epoch: number): void {
  if (isSuspendedAfter(change.head, epoch)) change.setRun({ recheckAt: undefined });
}

/** The executor of the suspended run with this epoch has gone on, so a new run must do what it asked for. */
export function wakeForPlainWork(change: Change, epoch: number, patienceMs: number): void {
  if (!isSuspendedAfter(change.head, epoch)) return;
  change.setRun({ patienceMs: Math.max(patienceMs, change.head.run.patienceMs ?? 0), recheckAt: change.now });
  wake(change);
}

function isSuspendedAfter({ state, run }: Head, epoch: number): boolean {
  return !isTerminal(state) && run.phase === "idle" && run.epoch === epoch;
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
