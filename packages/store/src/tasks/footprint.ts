import { eventWaits, type Head, needsCleanup, nextTimer, WIRE_STATE } from "@longhaul/task";
import { dueEntry } from "../agenda/lanes.ts";
import { waiterEntries } from "../outside-events/waiters.ts";
import type { IndexEntry, Keys } from "../redis/keys.ts";
import { bandOf } from "./bands.ts";
import { catalogEntries } from "./catalog/entries.ts";

// The entries that a task has outside its own keys. Commits, removal, the archive and import all use this file, so they
// maintain an index that is added here with no more code.

/** Every index entry that a task with this head has. `statusAt` is the time of its latest status. */
export function indexEntries(keys: Keys, head: Head, statusAt: number): IndexEntry[] {
  const { id, createdAt, finishedAt, deletedAt, retentionMs } = head;
  const partition = keys.partitionOf(id);
  const entries = listedEntries(keys, head, statusAt);
  const add = (key: string, score: number, member = id): void => void entries.push({ key, member, score });

  if (deletedAt !== undefined) {
    add(keys.deleted(partition), deletedAt);
    return entries;
  }
  if (finishedAt !== undefined) {
    add(keys.finished(partition), finishedAt);
    if (retentionMs !== undefined) add(keys.due(partition), finishedAt + retentionMs, dueEntry("retention", id));
  }
  if (head.state === "submitted") add(keys.backlog(head), createdAt);
  const timer = nextTimer(head);
  if (timer !== undefined) add(keys.due(partition), timer, dueEntry("timer", id));
  return entries.concat(waiterEntries(keys, head));
}

/** Those by which the task is listed and counted. They move to the archive with it. */
export function listedEntries(keys: Keys, head: Head, statusAt: number): IndexEntry[] {
  const { id: member } = head;
  const partition = keys.partitionOf(member);
  const entries = [{ key: keys.owned(partition, head.owner), member, score: head.createdAt }];
  if (head.deletedAt !== undefined) return entries;
  entries.push(...catalogEntries(keys, head));

  // Where the caller was given no task, none is listed.
  if (!head.cleanupOf && !(head.replied && head.blocking)) {
    const score = bandOf(WIRE_STATE[head.state]) + statusAt;
    entries.push(
      { key: keys.taskIndex(partition, head), member, score },
      { key: keys.context(head, "index"), member, score },
    );
  }
  return entries;
}

/** What the task may have in the set of due work on behalf of other tasks. Workers take these off as they do them. */
export function possibleDueEntries(head: Head): string[] {
  return [
    ...(head.parent ? [dueEntry("parent", head.id)] : []),
    ...(head.eventReader?.readings || eventWaits(head).length > 0 ? [dueEntry("event", head.id)] : []),
    ...(needsCleanup(head) ? [dueEntry("cleanup", head.id)] : []),
    ...(head.children ?? []).map(({ key }) => dueEntry("child", head.id, key)),
  ];
}
