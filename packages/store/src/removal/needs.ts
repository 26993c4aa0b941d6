import { findChild, type Head, isTerminal } from "@longhaul/lifecycle";
import { reach } from "../connection.ts";
import { dueEntry } from "../due.ts";
import { possibleChores } from "../footprint.ts";
import type { StoreParts } from "../parts.ts";
import { entryOf } from "../webhooks/layout.ts";

/** How long a deleted task's webhooks have to deliver its end. */
const LAST_DELIVERIES_MS = 60_000;

/**
 * Whether a finished task has to stay for now. For most tasks that takes no read. Chores are looked at first, since
 * each is taken off only once what it starts can be seen.
 */
export async function isNeeded(parts: StoreParts, head: Head, deleting: boolean): Promise<boolean> {
  const { keys, store } = parts;
  const { id: taskId, parent, cleanupOf, cleanupAs, rerunAs, webhooks = [], deletedAt = Infinity } = head;
  const partition = keys.partitionOf(taskId);

  // While the chore that made a clean-up may be repeated, only the clean-up's being there keeps it from running twice.
  const chores = [...possibleChores(head), ...(cleanupOf ? [dueEntry("cleanup", cleanupOf.taskId)] : [])];
  if (await hasAny(parts, keys.due(partition), chores)) return true;
  if (store.clock.now() < deletedAt + LAST_DELIVERIES_MS) {
    const deliveries = webhooks.map((key) => entryOf({ taskId, key }));
    if (await hasAny(parts, keys.webhooksDue(partition), deliveries)) return true;
  }
  if (await goesOn(parts, cleanupAs)) return true;
  // A parent that comes to read a deleted child finds it gone, and its call fails.
  if (deleting) return false;

  // A rerun has handed out callback URLs that lead through the task which it reruns.
  if (await goesOn(parts, rerunAs)) return true;
  const reader = parent && (await store.tasks.read(parent.taskId));
  const child = reader && findChild(reader.head, parent.key);
  return child !== undefined && !child.unwanted;
}

async function hasAny({ redis }: StoreParts, set: string, members: string[]): Promise<boolean> {
  return members.length > 0 && (await reach(redis.zmscore(set, members))).some((score) => score !== null);
}

/** Whether a task, or the latest rerun of it, is unfinished. */
async function goesOn(parts: StoreParts, taskId: string | undefined): Promise<boolean> {
  const record = taskId === undefined ? undefined : await parts.store.tasks.read(taskId);
  return record !== undefined && (!isTerminal(record.head.state) || goesOn(parts, record.head.rerunAs));
}
