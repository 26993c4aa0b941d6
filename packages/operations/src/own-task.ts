import type { AgentManifest } from "@longhaul/agent";
import { type Cause, isVisibleTo } from "@longhaul/lifecycle";
import { A2AError } from "@longhaul/protocol";
import type { Purpose, TaskRecord } from "@longhaul/store";
import { calledAgent } from "./agents.ts";
import type { Call } from "./call.ts";
import type { Runtime } from "./runtime.ts";

/** Reads a task that this caller sent to this agent. Any other gets the same answer as an id that does not exist. */
export async function readOwnTask(
  runtime: Runtime,
  call: Call,
  taskId: string,
  { agent: known, purpose }: { agent?: AgentManifest; purpose?: Purpose } = {},
): Promise<TaskRecord> {
  const agent = known ?? (await calledAgent(runtime, call));
  const record = await runtime.store.tasks.read(taskId, purpose);
  if (record && !record.head.cleanupOf && record.head.agent === agent.name && isVisibleTo(record.head, call.caller)) {
    call.report?.concerns(record.head);
    return record;
  }
  call.report?.names(taskId);
  throw taskNotFound(taskId);
}

export function taskNotFound(taskId: string): A2AError {
  return new A2AError("TASK_NOT_FOUND", `There is no task ${JSON.stringify(taskId)}.`, { metadata: { taskId } });
}

export function byCaller({ caller }: Call, operation: string): Cause {
  return { actor: { type: "caller", id: caller.subject }, operation };
}
