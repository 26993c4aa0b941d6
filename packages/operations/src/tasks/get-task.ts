import type { GetTaskRequest, Task } from "@longhaul/protocol";
import type { TaskRecord } from "@longhaul/store";
import { isoTime } from "../iso-time.ts";
import type { RequestContext } from "../request-context.ts";
import type { Runtime } from "../runtime.ts";
import { readOwnTask } from "./own-task.ts";

export async function getTask(
  runtime: Runtime,
  context: RequestContext,
  { id, historyLength }: GetTaskRequest,
): Promise<Task> {
  return viewOf(runtime, context, await readOwnTask(runtime, context, id, { purpose: "snapshot" }), historyLength);
}

/** A task with no history, and what A2A has no field for. */
export interface DescribedTask {
  task: Task;
  skill: string;
  createdAt: string;
}

export async function describeTask(
  runtime: Runtime,
  context: RequestContext,
  { id }: { id: string },
): Promise<DescribedTask> {
  const record = await readOwnTask(runtime, context, id, { purpose: "snapshot" });
  const { skill, createdAt } = record.head;
  return { task: await viewOf(runtime, context, record, 0), skill, createdAt: isoTime(createdAt) };
}

async function viewOf(
  { snapshots, store }: Runtime,
  { rootUrl }: RequestContext,
  record: TaskRecord,
  historyLength: number | undefined,
): Promise<Task> {
  const { task } = await snapshots.read(record, { historyLength });
  return store.files.links.insert(record.head.id, task, rootUrl);
}
