import { type Store, type TaskRecord, withOwnCopies } from "@longhaul/store";
import {
  type Actor,
  cancelTask,
  findChild,
  forgetChild,
  isStopped,
  isTerminal,
  loseChild,
  relayOutput,
  reportChild,
  rollingUpUsage,
} from "@longhaul/task";
import type { Parents } from "./parents.ts";

/** How many of a child's events go into one commit of its parent. */
const RELAY_BATCH = 2000;

export interface LocalParts {
  store: Store;
  parents: Parents;
  actor: Actor;
}

/**
 * Brings a parent up to date with a child in this installation: relays new output, reports a question or the end, and
 * cancels a child that is no longer wanted. It can be repeated, and run by two workers at once.
 */
export async function syncLocalChild(
  parts: LocalParts,
  parentId: string,
  key: string,
  record: TaskRecord | "deleted" | undefined,
): Promise<void> {
  const { store, parents, actor } = parts;
  const child = await parents.update(parentId, ({ head }) => findChild(head, key));
  if (!child || child.unwanted) {
    // If the child does not exist yet, its first commit leads to this function again, which cancels it then.
    if (typeof record === "object") {
      const result = await store.tasks.update(
        record,
        { actor, operation: "call", note: `Its parent, ${parentId}, no longer wants it.` },
        (change) => {
          if (!isTerminal(change.head.state)) cancelTask(change);
        },
      );
      const { head } = result.outcome === "applied" ? result.version : record;
      await parents.update(parentId, (change) => rollingUpUsage(change, key, head, () => forgetChild(change, key)));
    } else if (child) await parents.update(parentId, (change) => forgetChild(change, key));
    return;
  }
  if (!record) return;
  if (record === "deleted")
    return parents.update(parentId, (change) => loseChild(change, key, "The task no longer exists."));

  for (let from = child.stream?.cursor ?? Infinity; from < record.lastEventId; from += RELAY_BATCH) {
    const to = Math.min(from + RELAY_BATCH, record.lastEventId);
    const events = withOwnCopies(record.head.id, await store.tasks.events(record.head.id, from, to));
    const updates = events.filter((event) => "artifact" in event);
    // The parent refuses the batch if another worker has relayed it or the call is over. Then read both tasks again.
    if (!(await parents.update(parentId, (change) => relayOutput(change, key, { from, to, updates })))) {
      return syncLocalChild(parts, parentId, key, await store.tasks.get(record.head.id));
    }
  }

  if (!isStopped(record.status.state)) return;
  const task = await store.tasks.snapshot(record, { historyLength: 0, artifacts: record.head.state === "completed" });
  await parents.update(parentId, (change) =>
    rollingUpUsage(change, key, record.head, () => reportChild(change, key, withOwnCopies(task.id, task))),
  );
}
