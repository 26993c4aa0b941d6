import { type Cause, type Change, confirmSuspension, type TaskVersion, wakeForPlainWork } from "@longhaul/task";
import type { RunHost } from "./host.ts";
import type { Replay } from "./replay.ts";

/** If a run suspends with plain work pending and its worker dies within this time, a stored timer replays the task. */
export const WATCH_MS: number = 5 * 60_000;
const LEAST_PATIENCE_MS = 1000;
/** For plain work that the end of the run aborted, so that its length is unknown. */
const PATIENCE_AFTER_ABORT_MS = 10_000;

interface Suspended {
  host: RunHost;
  version: TaskVersion;
  cause: Cause;
}

/**
 * Watches the executor of a run that has just suspended, before its signal aborts. If the executor calls its context or
 * ends, the run suspended too soon: the task is woken, and its next run waits longer. Nothing here keeps the executor in
 * memory. Returns the function that stops watching.
 */
export function watchSuspension(replay: Replay, suspended: Suspended, hasMoved: boolean): () => void {
  const { plainWork, head } = replay;
  const stopConfirming = confirmLater(suspended);
  const wake = (patienceMs: number): void => {
    stopConfirming();
    const known = Math.max(2 * patienceMs, LEAST_PATIENCE_MS);
    update(suspended, (change) => wakeForPlainWork(change, head.run.epoch, Math.ceil(known)));
  };
  if (hasMoved) {
    wake(plainWork.elapsedMs);
    return stopConfirming;
  }

  const { mayGoOn, longestExpectedMs } = plainWork;
  let isAborting = true;
  process.nextTick(() => {
    isAborting = false;
  });
  replay.onNextMove((thrown) => {
    if (!isAborting && !isAbortError(thrown)) wake(plainWork.elapsedMs);
    // Most code that unwinds on the abort was only waiting. One patient run finds out whether this was.
    else if (mayGoOn && replay.signalIsUsed && head.run.patienceMs === undefined)
      wake(Math.max(PATIENCE_AFTER_ABORT_MS / 2, longestExpectedMs));
  });
  return () => {
    stopConfirming();
    replay.onNextMove(undefined);
  };
}

/** Takes back the stored timer that would have replayed the task had this worker died. */
function confirmLater(suspended: Suspended): () => void {
  const { recheckAt, epoch } = suspended.version.head.run;
  if (recheckAt === undefined) return () => {};
  const confirm = (): void => update(suspended, (change) => confirmSuspension(change, epoch));
  const timer = setTimeout(confirm, Math.min(recheckAt - suspended.host.now() - WATCH_MS / 10, 2 ** 31 - 1));
  timer.unref();
  return () => clearTimeout(timer);
}

/** If this fails, the stored timer replays the task. */
function update({ host, version, cause }: Suspended, decide: (change: Change) => void): void {
  host.updateLater(version, cause, decide);
}

function isAbortError(thrown: unknown): boolean {
  return thrown instanceof Error && thrown.name === "AbortError";
}
