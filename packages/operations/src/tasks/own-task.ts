import { A2AError, type AgentManifest } from "@longhaul/protocol";
import type { Purpose, TaskRecord } from "@longhaul/store";
import type { Cause } from "@longhaul/task";
import { calledAgent } from "../agents/agents.ts";
import { mayUseTask } from "../auth/token-limits.ts";
import type { RequestContext } from "../request-context.ts";
import type { Runtime } from "../runtime.ts";

/** Reads a task that this caller sent to this agent. Any other gets the same answer as an id that does not exist. */
export async function readOwnTask(
  runtime: Runtime,
  context: RequestContext,
  taskId: string,
  { agent: known, purpose }: { agent?: AgentManifest; purpose?: Purpose } = {},
): Promise<TaskRecord> {
  const agent = known ?? (await calledAgent(runtime, context));
  const record = await runtime.store.tasks.get(taskId, purpose);
  if (record?.head.agent === agent.name && mayUseTask(context.caller, record.head)) {
    context.report?.concerns(record.head);
    return record;
  }
  context.report?.names(taskId);
  throw taskNotFound(taskId);
}

/** Some clients know this error only by the words "not found". */
export function taskNotFound(taskId: string): A2AError {
  return new A2AError("TASK_NOT_FOUND", `Task not found: ${JSON.stringify(taskId)}.`, { metadata: { taskId } });
}

export function byCaller({ caller }: RequestContext, operation: string): Cause {
  return { actor: { type: "caller", id: caller.subject }, operation };
}
