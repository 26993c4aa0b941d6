import { findChild, type Head, isTerminal } from "@longhaul/task";
import { dueEntry } from "../../agenda/lanes.ts";
import { reach } from "../../redis/connection.ts";
import { entryOf } from "../../webhooks/layout.ts";
import { possibleDueEntries } from "../footprint.ts";
import type { RemovalParts } from "./parts.ts";

/** How long a deleted task's webhooks have to deliver its end. */
const LAST_DELIVERIES_MS = 60_000;

/**
 * Whether a task has to stay in Redis for now. For most tasks that takes no read. The agenda is checked first, since
 * an entry is removed only once the work that it starts is stored.
 */
export async function isNeeded(parts: RemovalParts, head: Head, deleting: boolean): Promise<boolean> {
  const { keys, clock, tasks } = parts;
  const { id: taskId, parent, cleanupOf, cleanupAs, rerunAs, webhooks = [], deletedAt = Infinity } = head;
  const partition = keys.partitionOf(taskId);

  // Keep a finished clean-up until the entry that started it is settled. Otherwise a repeat would run it twice.
  const entries = [...possibleDueEntries(head), ...(cleanupOf ? [dueEntry("cleanup", cleanupOf.taskId)] : [])];
  if (await hasAny(parts, keys.due(partition), entries)) return true;
  if (clock.now() < deletedAt + LAST_DELIVERIES_MS) {
    const deliveries = webhooks.map((key) => entryOf({ taskId, key }));
    if (await hasAny(parts, keys.webhooksDue(partition), deliveries)) return true;
  }
  if (await goesOn(parts, cleanupAs)) return true;
  // A parent that comes to read a deleted child finds it gone, and its call fails.
  if (deleting) return false;

  // A rerun has handed out callback URLs that lead through the task which it reruns.
  if (await goesOn(parts, rerunAs)) return true;
  const reader = parent && (await tasks.get(parent.taskId));
  const child = reader && findChild(reader.head, parent.key);
  return child !== undefined && !child.unwanted;
}

async function hasAny({ redis }: RemovalParts, set: string, members: string[]): Promise<boolean> {
  return members.length > 0 && (await reach(redis.zmscore(set, members))).some((score) => score !== null);
}

/** Whether a task, or the latest rerun of it, is unfinished. */
async function goesOn(parts: RemovalParts, taskId: string | undefined): Promise<boolean> {
  const record = taskId === undefined ? undefined : await parts.tasks.get(taskId);
  return record !== undefined && (!isTerminal(record.head.state) || goesOn(parts, record.head.rerunAs));
}
