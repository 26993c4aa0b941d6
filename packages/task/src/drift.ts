import type { Change } from "./change.ts";
import type { JournalEntry } from "./entries.ts";
import { flagUnreached } from "./runs.ts";
import { settle } from "./status.ts";

const MAX_NEW_STEPS = 20;

/**
 * Pauses a task whose code is about to start new steps although the replay has not reached some finished ones. An
 * operator who resumes it accepts that. If an operator has paused it already, they have not seen the drift, so this
 * records nothing and the task pauses again after their resume.
 */
export function pauseForDrift(change: Change, unreached: string[], newSteps: string[]): void {
  if (change.head.held) return;
  const next = newSteps.slice(0, MAX_NEW_STEPS);
  change.record({ type: "drift", unreached, next });
  flagUnreached(change, unreached);
  change.set({ held: true, heldAt: change.now, heldBefore: next[0] });
  change.tellOperators({ type: "held" });
  settle(change);
}

/** For a rerun. The steps that handled the failure are not reached once the failed step is tried again, which is no drift. */
export function excuseFailureHandling(
  change: Change,
  journal: JournalEntry[],
  failureSource: string | undefined,
): void {
  const failedAt = journal.findLastIndex((entry) => "name" in entry && entry.name === failureSource);
  if (failureSource === undefined || failedAt < 0) return;
  const unreached = journal.slice(failedAt + 1).flatMap((entry) => (entry.type === "step" ? entry.name : []));
  if (unreached.length > 0) change.record({ type: "drift", unreached, next: [failureSource] });
}
