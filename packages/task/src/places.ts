import type { Change } from "./change.ts";
import { followsCrash, isStale, type Job } from "./runs.ts";
import { closeWaits } from "./waits.ts";

/** Wakes a task for which a place has come free: under `maxConcurrentTasks` if `toStart`, else under a limit on steps. */
export function callForPlace(change: Change, toStart: boolean): void {
  const { run, waits } = change.head;
  if (!toStart) {
    const forLimits = waits.filter(({ kind }) => kind === "limit");
    closeWaits(change, forLimits, { type: "expired" });
  } else if (run.phase === "queued") {
    // A new number, since the job that found no place may not be finished yet.
    change.setRun({ wake: run.wake + 1 });
  }
}

/** For a job that `maxConcurrentTasks` has no room for. If it follows a crash, that still counts, and the old owner loses the task. */
export function holdBack(change: Change, job: Job): void {
  const { run } = change.head;
  if (isStale(change.head, job) || !followsCrash(change.head, job)) return;
  change.setRun({ phase: "queued", wake: run.wake + 1, worker: undefined, crashes: run.crashes + 1 });
}
