import type { Task } from "@longhaul/protocol";
import type { Change } from "./change.ts";
import { completeTask } from "./finish.ts";

/** Completes a new task with the result of an earlier one. It is not cached in turn, which would extend the time to live. */
export function completeFromCache(change: Change, { id, artifacts = [], status }: Task): void {
  change.set({ cachedFrom: id, cache: undefined, startedAt: change.now });
  for (const artifact of artifacts) change.events.push({ artifact, append: false, lastChunk: true });
  completeTask(change, status.message?.parts);
}
