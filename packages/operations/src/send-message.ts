import type { SendMessageRequest, SendMessageResponse } from "@longhaul/protocol";
import type { TaskRecord } from "@longhaul/store";
import { acceptMessage } from "./accept-message.ts";
import type { Call, EventStream } from "./call.ts";
import { readOwnTask } from "./own-task.ts";
import type { Runtime } from "./runtime.ts";
import { isStop, readCursor, STOPS, streamFromCursor, streamFromSnapshot } from "./streams.ts";
import { watchCall } from "./watch-call.ts";

/** Above the longest delay that Node's timers take, a wait has no limit. */
const MAX_WAIT_SECONDS = 2_000_000;

export async function sendMessage(
  runtime: Runtime,
  call: Call,
  request: SendMessageRequest,
): Promise<SendMessageResponse> {
  const { returnImmediately, historyLength } = request.configuration ?? {};
  const accepted = await acceptMessage(runtime, call, request, returnImmediately ? "immediate" : "blocking");
  const record = returnImmediately ? accepted : await untilItNeedsTheCaller(runtime, call, accepted);

  const { head, status } = record;
  const { tasks, blobs } = runtime.store;
  if (head.replied && head.blocking && status.message && request.message.taskId === undefined && !returnImmediately) {
    const { taskId: _taskId, ...message } = status.message;
    return blobs.links.insert(head.id, { message }, call.rootUrl);
  }
  return blobs.links.insert(head.id, { task: await tasks.snapshot(record, { historyLength }) }, call.rootUrl);
}

export async function sendStreamingMessage(
  runtime: Runtime,
  call: Call,
  request: SendMessageRequest,
): Promise<EventStream | undefined> {
  const resumes = call.lastEventId !== undefined;
  if (resumes) readCursor(call.lastEventId); // A malformed cursor is refused before anything is stored.
  const record = await acceptMessage(runtime, call, request, "streaming");
  if (resumes) return streamFromCursor(runtime, call, record, STOPS.streamingSend);
  return streamFromSnapshot(runtime, call, record, {
    stops: STOPS.streamingSend,
    historyLength: request.configuration?.historyLength,
  });
}

/** The task once it has ended or asks something; or as it stands, when the wait is up, the credential lapses or the server drains. */
async function untilItNeedsTheCaller(runtime: Runtime, call: Call, accepted: TaskRecord): Promise<TaskRecord> {
  if (STOPS.blockingSend.has(accepted.status.state)) return accepted;
  const { waitSeconds = Infinity } = call;
  const watch = watchCall(runtime, call, waitSeconds > MAX_WAIT_SECONDS ? undefined : waitSeconds * 1000);
  try {
    for await (const { events } of runtime.store.follow(accepted.head.id, accepted.lastEventId, watch.signal)) {
      if (events.some((event) => isStop(event, STOPS.blockingSend))) break;
    }
  } finally {
    watch.stop();
  }
  return readOwnTask(runtime, call, accepted.head.id, { purpose: "snapshot" });
}
