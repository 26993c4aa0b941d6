import type { Message } from "@longhaul/protocol";
import type { Cause, Change } from "./change.ts";
import { createTask } from "./create.ts";
import type { JournalEntry } from "./entries.ts";
import type { CleanupReason, Head } from "./head.ts";
import { isTerminal } from "./machine.ts";
import { newSeed } from "./seed.ts";

/** The name under which the journal has what the skill's schema made of its input. */
export const INPUT = "#input";

export function needsCleanup(head: Head): boolean {
  return endWithHook(head) !== undefined || (isTerminal(head.state) && head.outsideWork !== undefined);
}

/** The end for which the skill has a hook to run. A task that never ran has nothing to undo. */
export function endWithHook({ state, cleansUpAfter, startedAt, rerunOf }: Head): CleanupReason | undefined {
  return startedAt === undefined && !rerunOf ? undefined : cleansUpAfter?.find((reason) => reason === state);
}

/** A clean-up has no clean-up of its own, so it counts nothing. */
export function countOutsideWork(change: Change, count: number): void {
  const outsideWork = (change.head.outsideWork ?? 0) + count;
  change.set({ outsideWork: outsideWork > 0 && !change.head.cleanupOf ? outsideWork : undefined });
}

export function forgoCleanup(change: Change): void {
  change.set({ cleansUpAfter: undefined });
}

/** Records which task cleans up after this one, unless that is recorded already. Returns the recorded id. */
export function linkCleanup(change: Change, proposedId: string): string {
  if (change.head.cleanupAs) return change.head.cleanupAs;
  change.set({ cleanupAs: proposedId });
  change.tellOperators({ type: "cleanup", as: proposedId });
  return proposedId;
}

export interface EndedTask {
  head: Head;
  message: Message | undefined;
  journal: JournalEntry[];
}

/** Makes the task that cleans up. It gets a copy of the finished steps, since it may outlive the task that ran them. */
export function cleanupTask({ head, message, journal }: EndedTask, id: string, cause: Cause, now: number): Change {
  const [request] = journal;
  if (!message || request?.type !== "request" || !needsCleanup(head))
    throw new Error(`Task ${head.id} has nothing to clean up.`);

  const { contextId, owner, agent, version, major, skill, depth, trace, retentionMs, labels } = head;
  const cleanupOf = {
    taskId: head.id,
    state: endWithHook(head),
    reason: head.failure?.message ?? head.rejectReason ?? head.cancelNote ?? "",
    seed: head.seed,
    hasOutsideWork: head.outsideWork !== undefined || undefined,
  };
  const own = { id, seed: newSeed(), createdAt: now, cleanupOf };
  const change = createTask(
    { contextId, owner, agent, version, major, skill, depth, trace, retentionMs, labels, ...own },
    message,
    request.request,
    cause,
  );
  for (const entry of journal) {
    if (entry.type === "parsed" && entry.name === INPUT) change.journal.push(entry);
    if (entry.type === "step" && !entry.call)
      change.record({ type: "inherited", name: entry.name, value: entry.value });
  }
  return change;
}
