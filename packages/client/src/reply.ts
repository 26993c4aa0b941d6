import {
  type Artifact,
  compact,
  isJsonObject,
  isResultData,
  type Json,
  type JsonObject,
  longhaulMetadata,
  type Message,
  type Part,
  type Task,
  type TaskState,
  type TaskStatus,
} from "@longhaul/protocol";
import { isAsking } from "./states.ts";

/** What a task asks its caller for: input, or credentials. */
export interface Question {
  text: string;
  /** Longhaul names its questions, and may give a JSON Schema for the answer. */
  id?: string;
  schema?: JsonObject;
}

/** What an agent has made of a message. It is plain JSON, so it can be stored and used as `replyTo` later. */
export interface Reply {
  /** Unset if the agent answered with a message and no task. That counts as completed. */
  taskId?: string;
  contextId?: string;
  state: TaskState;
  /** The text of the artifacts, with a line break between two. If they have none, that of the agent's final message. */
  text: string;
  /** The first data part that is not a typed part, from the same places. */
  data?: Json;
  artifacts: Artifact[];
  question?: Question;
  task?: Task;
  /** The direct answer, or else the message of the task's status. */
  message?: Message;
}

/** An artifact's text parts are the chunks of one text. */
export function chunkText(parts: Part[]): string {
  return parts.map(({ text }) => text ?? "").join("");
}

export function messageText(message: Message | undefined): string {
  return message?.parts.flatMap(({ text }) => text ?? []).join("\n") ?? "";
}

export function outputText(artifacts: Artifact[] = []): string {
  return artifacts.flatMap(({ parts }) => chunkText(parts) || []).join("\n");
}

/** Many agents make no artifact, and put their result in the status that completes the task. */
export function finalMessage({ state, message }: TaskStatus): Message | undefined {
  return state === "TASK_STATE_COMPLETED" ? message : undefined;
}

export function questionOf({ state, message }: TaskStatus): Question | undefined {
  if (!isAsking(state)) return undefined;
  const { questionId, schema } = longhaulMetadata(message);
  return compact({
    text: messageText(message),
    id: typeof questionId === "string" ? questionId : undefined,
    schema: isJsonObject(schema) ? schema : undefined,
  });
}

export function replyOf(result: { task: Task } | { message: Message }): Reply {
  const task = "task" in result ? result.task : undefined;
  const status: TaskStatus =
    "task" in result ? result.task.status : { state: "TASK_STATE_COMPLETED", message: result.message };
  const artifacts = task?.artifacts ?? [];
  const final = finalMessage(status);
  const parts = [...artifacts, ...(final ? [final] : [])].flatMap((holder) => holder.parts);
  return compact({
    taskId: task?.id,
    contextId: task?.contextId ?? final?.contextId,
    state: status.state,
    text: outputText(artifacts) || messageText(final),
    data: parts.find(isResultData)?.data,
    artifacts,
    question: questionOf(status),
    task,
    message: status.message,
  });
}
