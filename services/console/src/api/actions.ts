import type { ResumeRequest, TaskDetails } from "@longhaul/operations";
import type { Message, Task } from "@longhaul/protocol";
import { post } from "./http.ts";

export type Action = "pause" | "resume" | "cancel" | "rerun";

export function act(taskId: string, action: Action, body: ResumeRequest): Promise<TaskDetails> {
  return post(`/admin/tasks/${taskId}/${action}`, { ...body, note: body.note || undefined });
}

/** Sends an agent a message as the operator's own, and does not wait for the task. */
export async function send(agent: string, fields: Omit<Message, "messageId" | "role">): Promise<Task> {
  // `randomUUID` is missing from pages that are served over plain HTTP.
  const messageId = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const body = { message: { ...fields, messageId, role: "ROLE_USER" }, configuration: { returnImmediately: true } };
  return (await post<{ task: Task }>(`/agents/${encodeURIComponent(agent)}/message:send`, body)).task;
}
