// The revisions of 2025 expect a server to remember a session. Here the client carries all that a gateway needs of one.
import { randomUUID } from "node:crypto";
import { isInitializeRequest, type RequestId, type Server, type ServerContext } from "@modelcontextprotocol/server";
import type { ToolTask } from "./calls.ts";
import { elicitationOf, hasForms, type Question } from "./questions.ts";
import { taskOf } from "./task-view.ts";

const ELICITS = ".elicits";

/** A client declares elicitation only when it initializes. It then gets a session's id that says so, and grants nothing. */
export function newSessionId(body: unknown): string | undefined {
  return isInitializeRequest(body) && hasForms(body.params.capabilities) ? randomUUID() + ELICITS : undefined;
}

export function elicitsInSession(sessionId: string | undefined): boolean {
  return sessionId?.endsWith(ELICITS) ?? false;
}

/** The response may reach another gateway, so the request's id names the task and the question. */
export function elicitationSender(
  server: Server,
  { mcpReq }: ServerContext,
  taskId: string,
  _meta?: Record<string, unknown>,
): (question: Question) => Promise<void> {
  return async (question) => {
    const { method, params } = elicitationOf(question);
    const id = [taskId, question.key, randomUUID()].join(" ");
    const request = { jsonrpc: "2.0", id, method, params: { ...params, _meta } } as const;
    await server.transport?.send(request, { relatedRequestId: mcpReq.id });
  };
}

/** What the elicitation with this id was about. */
export function addressOf(id: RequestId): { taskId: string; key: string } | undefined {
  const [taskId, key] = String(id).split(" ");
  return taskId && key ? { taskId, key } : undefined;
}

/** A task as the revision 2025-11-25 shows it. There, one whose result is a tool's error has failed. */
export function taskOf2025(call: ToolTask, elicits: boolean): Record<string, unknown> {
  const { ttlMs, pollIntervalMs, inputRequests: _, ...task } = taskOf(call, elicits);
  const hasFailed = task.status === "completed" && call.task.status.state !== "TASK_STATE_COMPLETED";
  return { ...task, status: hasFailed ? "failed" : task.status, ttl: ttlMs, pollInterval: pollIntervalMs };
}
