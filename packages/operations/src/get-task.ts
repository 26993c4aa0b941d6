import type { GetTaskRequest, Task } from "@longhaul/protocol";
import type { Call } from "./call.ts";
import { readOwnTask } from "./own-task.ts";
import type { Runtime } from "./runtime.ts";

export async function getTask(runtime: Runtime, call: Call, { id, historyLength }: GetTaskRequest): Promise<Task> {
  const { tasks, blobs } = runtime.store;
  const task = await tasks.snapshot(await readOwnTask(runtime, call, id, { purpose: "snapshot" }), { historyLength });
  return blobs.links.insert(id, task, call.rootUrl);
}
