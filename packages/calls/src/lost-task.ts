import type { Child } from "@longhaul/lifecycle";
import type { Task } from "@longhaul/protocol";

/** Stands in for a child that its agent no longer knows, so that the call fails and does not wait for ever. */
export function lostTask({ taskId = "" }: Child): Task {
  const parts = [{ text: "The task no longer exists." }];
  return {
    id: taskId,
    contextId: "",
    status: { state: "TASK_STATE_FAILED", message: { messageId: "lost", role: "ROLE_AGENT", parts } },
  };
}
