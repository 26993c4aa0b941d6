import {
  type Artifact,
  type Json,
  type Part,
  readTypedPart,
  type Task,
  type TaskState,
  type TaskStatus,
} from "@longhaul/protocol";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import { questionOf, textIn } from "./questions.ts";
import { TASK_TOOL } from "./tools.ts";

const UNSUCCESSFUL_ENDS: Partial<Record<TaskState, string>> = {
  TASK_STATE_FAILED: "The task failed.",
  TASK_STATE_REJECTED: "The agent rejected the task.",
  TASK_STATE_CANCELED: "The task was canceled.",
};

export function hasEnded({ state }: TaskStatus): boolean {
  return state === "TASK_STATE_COMPLETED" || state in UNSUCCESSFUL_ENDS;
}

/** With `needsData`, a result that has no structured content is marked as an error, which alone may lack it. */
export function resultOf(task: Task, needsData: boolean): CallToolResult {
  const { id, status, artifacts = [] } = task;
  const _meta = { "longhaul/task": { id, state: status.state } };
  if (status.state !== "TASK_STATE_COMPLETED") {
    return { content: [{ type: "text", text: describeStatus(task) }], isError: needsData || hasEnded(status), _meta };
  }
  const parts = [...artifacts.flatMap(joinChunks), ...(status.message?.parts ?? [])].flatMap(forResult);
  const returned = artifacts.find(({ artifactId }) => artifactId === "result")?.parts;
  const structuredContent = needsData ? returned && returnedIn(returned) : lastData(returned ?? parts);
  return { content: parts.map(blockOf), structuredContent, isError: needsData && returned === undefined, _meta };
}

/** For a model, which is to read it and know what to do next. */
export function describeStatus({ id, status }: Task): string {
  const ending = UNSUCCESSFUL_ENDS[status.state];
  if (ending) return `${ending} ${textIn(status)}`.trim();
  const question = questionOf(status);
  const next = `call ${TASK_TOOL} with ${JSON.stringify({ taskId: id, questionId: question?.id })}`;
  if (!question) {
    const latest = status.message ? ` Its status is: ${textIn(status)}` : "";
    return `The task is still running.${latest}\nDo not start it again. To wait for its result, ${next}.`;
  }
  const schema = question.schema ? ` The answer is JSON that fits ${JSON.stringify(question.schema)}.` : "";
  return `The task asks: ${question.text}\nDo not start it again. To go on, ${next} and the answer.${schema}`;
}

/** An artifact's text parts are the chunks of one text. That is empty if its writes were all withdrawn. */
function joinChunks({ parts }: Artifact): Part[] {
  const text = parts.map((part) => part.text ?? "").join("");
  return [...(text ? [{ text }] : []), ...parts.filter((part) => part.text === undefined)];
}

/** Of what a chat shows beside the answer, such as reasoning and tool calls, only the sources belong to a result. */
function forResult(part: Part): Part[] {
  const typed = readTypedPart(part);
  if (!typed) return [part];
  return typed.type === "source" && typed.url ? [{ url: typed.url, filename: typed.title ?? typed.url }] : [];
}

function lastData(parts: Part[]): Json | undefined {
  return parts.findLast(({ data }) => data !== undefined)?.data;
}

/** A skill that returns a string writes it as text. */
function returnedIn(parts: Part[]): Json {
  const data = lastData(parts);
  return data === undefined ? parts.map(({ text }) => text ?? "").join("") : data;
}

function blockOf({ text, data, url, raw, filename: name = "file", mediaType: mimeType }: Part): ContentBlock {
  if (url !== undefined) return { type: "resource_link", uri: url, name, mimeType };
  if (raw === undefined) return { type: "text", text: text ?? JSON.stringify(data) };
  if (mimeType?.startsWith("image/")) return { type: "image", data: raw, mimeType };
  if (mimeType?.startsWith("audio/")) return { type: "audio", data: raw, mimeType };
  return { type: "resource", resource: { uri: `attachment:${encodeURIComponent(name)}`, mimeType, blob: raw } };
}
