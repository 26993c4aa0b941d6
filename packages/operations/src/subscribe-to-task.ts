import { isTerminal } from "@longhaul/lifecycle";
import { A2AError, type SubscribeToTaskRequest } from "@longhaul/protocol";
import type { Call, EventStream } from "./call.ts";
import { readOwnTask } from "./own-task.ts";
import type { Runtime } from "./runtime.ts";
import { STOPS, streamFromCursor, streamFromSnapshot } from "./streams.ts";

export async function subscribeToTask(
  runtime: Runtime,
  call: Call,
  { id }: SubscribeToTaskRequest,
): Promise<EventStream | undefined> {
  const record = await readOwnTask(runtime, call, id);
  if (call.lastEventId !== undefined) return streamFromCursor(runtime, call, record, STOPS.subscription);
  if (isTerminal(record.head.state)) {
    const problem = `Task ${id} is ${record.head.state}. Read it with GetTask, or send Last-Event-ID: 0 for all of its events.`;
    throw new A2AError("UNSUPPORTED_OPERATION", problem, { metadata: { taskId: id } });
  }
  return streamFromSnapshot(runtime, call, record, { stops: STOPS.subscription });
}
