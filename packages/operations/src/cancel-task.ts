import { cancelTask as cancel } from "@longhaul/lifecycle";
import type { CancelTaskRequest, Task } from "@longhaul/protocol";
import type { Call } from "./call.ts";
import { getTask } from "./get-task.ts";
import { byCaller, readOwnTask } from "./own-task.ts";
import { identify } from "./request-identity.ts";
import type { Runtime } from "./runtime.ts";
import { updateOnce } from "./update-once.ts";

export async function cancelTask(runtime: Runtime, call: Call, { id }: CancelTaskRequest): Promise<Task> {
  const { caller, idempotencyKey } = call;
  const task = await readOwnTask(runtime, call, id);
  const request = identify({ caller, scope: [id, "CancelTask"], content: {}, idempotencyKey });
  await updateOnce(runtime.store, task, { cause: byCaller(call, "CancelTask"), request }, cancel);
  return getTask(runtime, call, { id });
}
