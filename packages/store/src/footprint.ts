import { type Head, needsCleanup, nextTimer, WIRE_STATE } from "@longhaul/lifecycle";
import { catalogEntries } from "./catalog/entries.ts";
import { dueEntry } from "./due.ts";
import type { Keys } from "./keys.ts";
import { bandOf } from "./task-index.ts";

// Where a task stands outside its own keys. Commits, removal and import all go by this file, so an index that is added
// here is kept up, expires and moves with no more code.

/** A member of a sorted set in the task's partition. */
export interface IndexEntry {
  key: string;
  member: string;
  score: number;
}

/** Every index entry that a task with this head has. `statusAt` is the time of its latest status. */
export function indexEntries(keys: Keys, head: Head, statusAt: number): IndexEntry[] {
  const { id, createdAt, finishedAt, deletedAt } = head;
  const partition = keys.partitionOf(id);
  const entries: IndexEntry[] = [];
  const add = (key: string, score: number, member = id): void => void entries.push({ key, member, score });

  add(keys.owned(partition, head.owner), createdAt);
  if (deletedAt !== undefined) {
    add(keys.deleted(partition), deletedAt);
    return entries;
  }
  if (finishedAt !== undefined) add(keys.finished(partition), finishedAt);
  if (head.state === "submitted") add(keys.backlog(head), createdAt);
  const timer = nextTimer(head);
  if (timer !== undefined) add(keys.due(partition), timer, dueEntry("timer", id));
  entries.push(...catalogEntries(keys, head));

  // Where the caller was given no task, none is listed.
  if (!head.cleanupOf && !(head.replied && head.blocking)) {
    const score = bandOf(WIRE_STATE[head.state]) + statusAt;
    add(keys.taskIndex(partition, head), score);
    add(keys.context(head, "index"), score);
  }
  return entries;
}

/** What the task may have in the set of due work on behalf of other tasks. Workers take these off as they do them. */
export function possibleChores(head: Head): string[] {
  return [
    ...(head.parent ? [dueEntry("parent", head.id)] : []),
    ...(needsCleanup(head) ? [dueEntry("cleanup", head.id)] : []),
    ...(head.children ?? []).map(({ key }) => dueEntry("child", head.id, key)),
  ];
}
