import type { Change } from "./change.ts";
import { followsCrash, isStale, type Job } from "./runs.ts";
import { closeWaits } from "./waits.ts";

/** A task's turn under a limit has come: the agent's cap on tasks, or else a limit on steps. Sees that it comes. */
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

/** For a job that found no place. If it came after a crash, that counts, and the old owner loses the task all the same. */
export function holdBack(change: Change, job: Job): void {
  const { run } = change.head;
  if (isStale(change.head, job) || !followsCrash(change.head, job)) return;
  change.setRun({ phase: "queued", wake: run.wake + 1, worker: undefined, crashes: run.crashes + 1 });
}
