import { randomBytes } from "node:crypto";
import type { Message } from "@longhaul/protocol";
import type { Cause, Change } from "./change.ts";
import { createTask } from "./create.ts";
import type { JournalEntry } from "./entries.ts";
import type { CleanupReason, Head } from "./head.ts";

/** The end after which a task is to be cleaned up. One that never ran has nothing to undo. */
export function needsCleanup({ state, cleansUpAfter, startedAt, rerunOf }: Head): CleanupReason | undefined {
  return startedAt === undefined && !rerunOf ? undefined : cleansUpAfter?.find((reason) => reason === state);
}

/** Names the task that cleans up after this one, unless one is named already. Gives the id that stands. */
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
  const state = needsCleanup(head);
  if (!message || request?.type !== "request" || !state) throw new Error(`Task ${head.id} has nothing to clean up.`);

  const { contextId, owner, agent, version, major, skill, depth, trace } = head;
  const cleanupOf = { taskId: head.id, state, reason: head.failure?.message ?? head.cancelNote ?? "", seed: head.seed };
  const own = { id, seed: randomBytes(16).toString("base64url"), createdAt: now, cleanupOf };
  const change = createTask(
    { contextId, owner, agent, version, major, skill, depth, trace, ...own },
    message,
    request.request,
    cause,
  );
  for (const entry of journal) {
    if (entry.type === "step" && !entry.call)
      change.record({ type: "inherited", name: entry.name, value: entry.value });
  }
  return change;
}
