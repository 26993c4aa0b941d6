import { Change } from "@longhaul/lifecycle";
import type { Chore } from "./chores.ts";

const LEAST_INTERVAL_MS = 2000;
const MOST_INTERVAL_MS = 30_000;

/**
 * Sees that a task which should run has a job. The commit that queued it may have been the last act of its process, or
 * the task may just have got a place at a gate. A task is checked less often the longer it has existed.
 */
export const reconcile: Chore = async ({ store, actor }, { head, revision }, { takenAt: now }) => {
  if (head.run.phase === "idle") return undefined;
  const checkAt = now + Math.min(Math.max((now - head.createdAt) / 2, LEAST_INTERVAL_MS), MOST_INTERVAL_MS);
  const result = await store.commit(Change.to(head, { actor, operation: "reconcile" }, now), revision, { checkAt });
  return result.outcome === "conflict" ? now : checkAt;
};
