import type { Store, TaskRecord } from "@longhaul/store";
import { type Actor, isTerminal, nextTimer, receiveEvents } from "@longhaul/task";
import { schemaProblem } from "../schema-checks.ts";

export interface Delivered {
  /** There may be more to deliver at once. */
  hasMore: boolean;
  nextTimer: number | undefined;
}

/** Closes a task's waits with the events that they have not read, and fires its timers. It runs no agent code. */
export async function deliverEvents(
  { store, actor }: { store: Pick<Store, "tasks" | "outsideEvents">; actor: Actor },
  task: TaskRecord,
): Promise<Delivered> {
  const unread = await store.outsideEvents.unreadBy(task.head);
  const reader = JSON.stringify(task.head.eventReader);
  let isStale = false;
  const result = await store.tasks.update(task, { actor, operation: "event" }, (change) => {
    // Another worker may have delivered the same events since the task was read.
    isStale = JSON.stringify(change.head.eventReader) !== reader;
    if (!isStale && !isTerminal(change.head.state))
      receiveEvents(change, unread, ({ schema }, { data }) => schemaProblem(data, schema));
  });
  const { head } = result.outcome === "applied" ? result.version : task;
  return { hasMore: isStale || unread.isCut, nextTimer: nextTimer(head) };
}
