import type { ElicitRequest } from "@modelcontextprotocol/server";
import type { ToolTask } from "./calls.ts";
import { elicitationOf, questionOf, textIn } from "./questions.ts";
import { describeStatus, hasEnded } from "./results.ts";

const SOONEST_POLL_MS = 250;
const LATEST_POLL_MS = 10_000;

/** A task as the Tasks extension shows it. One that failed has completed, with a tool's error as its result. */
export type McpTask = {
  taskId: string;
  status: "working" | "input_required" | "completed" | "cancelled";
  statusMessage: string | undefined;
  createdAt: string;
  lastUpdatedAt: string;
  /** Retention counts from a task's end, so there is no limit that counts from its start. */
  ttlMs: null;
  pollIntervalMs: number;
  inputRequests?: Record<string, ElicitRequest>;
};

/** Without `elicits`, a question shows only in the status message, which says how to answer it. */
export function taskOf({ task, createdAt }: ToolTask, elicits: boolean): McpTask {
  const { status } = task;
  const lastUpdatedAt = status.timestamp ?? createdAt;
  // The longer nothing has happened, the less often a client asks.
  const pace = Math.round((Date.now() - Date.parse(lastUpdatedAt)) / 4);
  const view = {
    taskId: task.id,
    statusMessage: textIn(status) || undefined,
    createdAt,
    lastUpdatedAt,
    ttlMs: null,
    pollIntervalMs: Math.min(Math.max(pace, SOONEST_POLL_MS), LATEST_POLL_MS),
  };
  if (hasEnded(status)) return { ...view, status: status.state === "TASK_STATE_CANCELED" ? "cancelled" : "completed" };
  const question = questionOf(status);
  if (!question) return { ...view, status: "working" };
  if (!elicits || question.isForCredentials) return { ...view, status: "working", statusMessage: describeStatus(task) };
  return { ...view, status: "input_required", inputRequests: { [question.key]: elicitationOf(question) } };
}
