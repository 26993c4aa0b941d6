import type { TaskEvent } from "@longhaul/client";
import type { StreamResponse, Task } from "@longhaul/protocol";
import { findChild, isStopped, type Relay, relayOutput } from "@longhaul/task";
import type { Parents } from "../parents.ts";
import { diffSnapshot } from "./snapshot-diff.ts";

/** Past this many updates, reading waits for the commit. */
const RELAY_BATCH = 2000;

/** Relays what is new in a snapshot. False if nothing is, or if another worker got there first. */
export async function relaySnapshot(
  parents: Parents,
  parentId: string,
  key: string,
  task: Task,
  from?: number,
): Promise<boolean> {
  const relayed = await parents.update(parentId, (change) => {
    const stream = findChild(change.head, key)?.stream;
    if (!stream) return false;
    const { updates, marks } = diffSnapshot(stream.marks ?? [], task.artifacts ?? []);
    const cursor = from ?? stream.cursor;
    return updates.length > 0 && relayOutput(change, key, { from: cursor, to: cursor + 1, updates, marks });
  });
  return relayed ?? false;
}

export interface Feed {
  parents: Parents;
  parentId: string;
  key: string;
  /** How far the parent has got. */
  cursor: number;
  events: AsyncIterable<TaskEvent>;
}

/** For an agent with no cursor, whose every event is a snapshot. Ends when the task stops. */
export async function relaySnapshots({ parents, parentId, key, cursor, events }: Feed): Promise<void> {
  let from = cursor;
  for await (const { event } of events) {
    if (!("task" in event)) continue;
    if (await relaySnapshot(parents, parentId, key, event.task, from)) from++;
    if (isStopped(event.task.status.state)) return;
  }
}

/**
 * For a Longhaul agent, whose events are numbered. They pile up only while a commit is in flight. Ends when the
 * task stops at or after the event `known`, or when the parent takes no more from us.
 */
export async function relayEvents({ parents, parentId, key, cursor, events }: Feed, known: number): Promise<void> {
  let next: Relay = { from: cursor, to: cursor, updates: [] };
  let writing: Promise<void> | undefined;
  let isRefused = false;

  async function write(): Promise<void> {
    while (next.to > next.from && !isRefused) {
      const batch = next;
      next = { from: batch.to, to: batch.to, updates: [] };
      // What fails to commit is read again by the next poll, from the cursor that stands.
      isRefused = !(await parents.update(parentId, (change) => relayOutput(change, key, batch)).catch(() => false));
    }
    writing = undefined;
  }

  try {
    for await (const { event, cursor: number } of events) {
      if (isRefused || number === undefined) return;
      next.to = number;
      for (const update of updatesIn(event)) next.updates.push(update);
      writing ??= write();
      if (number >= known && "statusUpdate" in event && isStopped(event.statusUpdate.status.state)) return;
      if (next.updates.length >= RELAY_BATCH) await writing;
    }
  } finally {
    await writing;
  }
}

export function updatesIn(event: StreamResponse): Relay["updates"] {
  if ("task" in event) return event.task.artifacts?.map((artifact) => ({ artifact, append: false })) ?? [];
  if (!("artifactUpdate" in event)) return [];
  const { artifact, append = false, lastChunk } = event.artifactUpdate;
  return [{ artifact, append, lastChunk: lastChunk || undefined }];
}
