import { type LogEvent, type StatusEvent, viewEvent, viewTask, type Webhook } from "@longhaul/lifecycle";
import { isJsonObject, type JsonObject, type Task, v03Json } from "@longhaul/protocol";
import type { Store, TaskRecord } from "@longhaul/store";

/** One event, as a webhook's receiver gets it. */
export interface Notice {
  eventId: number;
  contentType: string;
  body: string;
}

/** Whether the event is output or progress, which any later Task includes or outdates. */
export function isMinor(event: LogEvent): boolean {
  return "artifact" in event || detailsOf(event).progress !== undefined;
}

/** In 1.0 a webhook gets what a stream does: the Task first, then each update. In 0.3 it gets the whole Task. */
export async function noticeOf(
  store: Store,
  task: TaskRecord,
  { protocolVersion }: Webhook,
  { event, eventId }: { event: LogEvent; eventId: number },
): Promise<Notice> {
  const { links } = store.blobs;
  if (protocolVersion === "0.3") {
    const body = JSON.stringify(
      v03Json.encodeTask(await links.insert(task.head.id, await taskAsOf(store, task, eventId))),
    );
    return { eventId, contentType: "application/json", body };
  }
  const response = eventId === 1 ? { task: await taskAsOf(store, task, eventId) } : viewEvent(task.head, event);
  return {
    eventId,
    contentType: "application/a2a+json",
    body: JSON.stringify(await links.insert(task.head.id, response)),
  };
}

/** The status and artifacts are those after the event. Messages have no event numbers, so the history is today's. */
async function taskAsOf({ tasks }: Store, record: TaskRecord, eventId: number): Promise<Task> {
  if (eventId === record.lastEventId) return tasks.snapshot(record);
  const { head } = record;
  const [events, history] = await Promise.all([
    tasks.events(head.id, 0, eventId),
    tasks.history(head.id, 0, eventId === 1 ? 1 : record.historyLength),
  ]);
  const latest = events.findLast((event): event is StatusEvent => "status" in event);
  if (!latest) throw new Error(`The log of task ${head.id} does not start with a status.`);
  // A view asks the head only whether the task is paused or has failed, and nothing follows a failure.
  const state = detailsOf(latest).state === "paused" ? "paused" : "working";
  const earlier = { ...head, state, failure: undefined } as const;
  return viewTask({ head: earlier, status: latest.status, lastEventId: eventId, history, events });
}

function detailsOf({ status }: StatusEvent): JsonObject {
  const details = status.message?.metadata?.longhaul;
  return isJsonObject(details) ? details : {};
}
