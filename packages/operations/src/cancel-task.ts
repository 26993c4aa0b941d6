import { cancelTask as cancel } from "@longhaul/lifecycle";
import type { CancelTaskRequest, Task } from "@longhaul/protocol";
import type { Call } from "./call.ts";
import { getTask } from "./get-task.ts";
import { byCaller, readOwnTask } from "./own-task.ts";
import type { Runtime } from "./runtime.ts";

export async function cancelTask(runtime: Runtime, call: Call, { id }: CancelTaskRequest): Promise<Task> {
  await runtime.store.update(await readOwnTask(runtime, call, id), byCaller(call, "CancelTask"), cancel);
  return getTask(runtime, call, { id });
}
