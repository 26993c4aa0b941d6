// What MCP's requests do to tasks, whichever revision they come in.
import { randomUUID } from "node:crypto";
import type { DescribedTask, Operations, RequestContext } from "@longhaul/operations";
import {
  A2AError,
  type AgentManifest,
  isJsonObject,
  isRecord,
  type Json,
  jsonSchema,
  type Part,
  parseParams,
  type SkillManifest,
  type Task,
  type TaskStatus,
} from "@longhaul/protocol";
import { z } from "zod";
import { answerIn, type Question, questionOf } from "./questions.ts";
import { describeStatus, hasEnded } from "./results.ts";
import { inputOf } from "./tools.ts";

/** One request to one agent. */
export interface Exchange {
  operations: Operations;
  agent: AgentManifest;
  context: RequestContext;
}

/** The task of a tool call. */
export interface ToolTask extends DescribedTask {
  /** The user has closed the open question's form with no answer. */
  isDismissed?: boolean;
}

export function read({ operations, context }: Exchange, id: string, { isCharged = false } = {}): Promise<ToolTask> {
  return operations.run.describeTask({ ...context, isCharged }, { id });
}

export async function start(
  exchange: Exchange,
  skill: SkillManifest,
  input: Record<string, unknown>,
): Promise<ToolTask> {
  const task = await send(exchange, inputOf(skill, input), { metadata: { skill: skill.id } });
  return { task, skill: skill.id, createdAt: task.status.timestamp ?? new Date().toISOString() };
}

async function send({ operations, context }: Exchange, part: Part, fields: object): Promise<Task> {
  const response = await operations.run.sendMessage(context, {
    message: { messageId: randomUUID(), role: "ROLE_USER", parts: [part], ...fields },
    configuration: { returnImmediately: true, historyLength: 0 },
  });
  if ("task" in response) return response.task;
  throw new Error("A send that returns at once gave no task.");
}

async function answer(
  exchange: Exchange,
  call: ToolTask,
  part: Part,
  questionId: string | undefined,
): Promise<ToolTask> {
  const context = { ...exchange.context, isCharged: true };
  const metadata = questionId === undefined ? undefined : { longhaul: { questionId } };
  return { ...call, task: await send({ ...exchange, context }, part, { taskId: call.task.id, metadata }) };
}

/** A task that has ended stays as it is. */
export async function cancel(exchange: Exchange, id: string): Promise<ToolTask> {
  await exchange.operations.run.cancelTask(exchange.context, { id }).catch((error: unknown) => {
    if (!(error instanceof A2AError && error.reason === "TASK_NOT_CANCELABLE")) throw error;
  });
  return read(exchange, id, { isCharged: true });
}

/** Applies the response to the task's open question. One to any other is late or double, and is ignored. */
export async function answerElicitation(
  exchange: Exchange,
  taskId: string,
  responses: Record<string, unknown>,
): Promise<ToolTask> {
  const call = await read(exchange, taskId);
  const question = questionOf(call.task.status);
  const response = question && responses[question.key];
  if (!question || !isRecord(response)) return call;
  if (response.action === "decline") return cancel(exchange, taskId);
  if (response.action !== "accept") return { ...call, isDismissed: true };
  return answer(exchange, call, answerIn(question, response.content), question.id).catch((error: unknown) => {
    if (!(error instanceof A2AError)) throw error;
    if (error.reason === "UNSUPPORTED_OPERATION") return read(exchange, taskId, { isCharged: true });
    const message = `${error.message}\n${describeStatus(call.task)}`;
    throw error.reason === "INVALID_PARAMS" ? new A2AError(error.reason, message) : error;
  });
}

/** Models fill the fields that they do not need with null or "". */
const unlessBlank = <Value>(value: Value | null | undefined): Value | undefined =>
  value === null || value === "" ? undefined : value;

const resumeSchema = z.object({
  taskId: z.string().trim(),
  answer: jsonSchema.optional().transform(unlessBlank<Json>),
  questionId: z
    .string()
    .nullish()
    .transform(unlessBlank<string>),
  cancel: z.boolean().nullish(),
});

/** What the companion tool does before it follows the task. */
export async function resume(exchange: Exchange, input: unknown): Promise<ToolTask> {
  const { taskId, answer: given, questionId, cancel: cancels } = parseParams(resumeSchema, input);
  if (cancels) return cancel(exchange, taskId);
  const call = await read(exchange, taskId);
  if (given === undefined) return call;
  return answer(exchange, call, typeof given === "string" ? { text: given } : { data: given }, questionId);
}

interface Following {
  signal: AbortSignal;
  /** Default: no limit, and an error if the task cannot be followed any further. */
  waitSeconds?: number;
  onStatus?(status: TaskStatus): Promise<void>;
  /** Puts a question to the client. Its answer comes in another request, so the task is followed on. */
  elicit?(question: Question): Promise<void>;
}

/** The task once it has ended, or as it stands when it asks something or the wait is up. */
export async function follow(exchange: Exchange, call: ToolTask, following: Following): Promise<ToolTask> {
  const { waitSeconds, onStatus, elicit } = following;
  const { id, metadata } = call.task;
  let { status } = call.task;
  if (hasEnded(status)) return call;

  async function goesOn(): Promise<boolean> {
    const question = questionOf(status);
    if (question && elicit && !question.isForCredentials) await elicit(question);
    else if (question) return waitSeconds === undefined;
    else if (!hasEnded(status)) await onStatus?.(status);
    return !hasEnded(status);
  }

  const stop = new AbortController();
  const timer = waitSeconds === undefined ? undefined : setTimeout(() => stop.abort(), waitSeconds * 1000);
  const signal = AbortSignal.any([following.signal, stop.signal]);
  const lastEventId = String(isJsonObject(metadata?.longhaul) ? metadata.longhaul.lastEventId : 0);
  const context = { ...exchange.context, signal, lastEventId, isCharged: true };
  try {
    if (!(await goesOn())) return call;
    for await (const batch of (await exchange.operations.run.subscribeToTask(context, { id })) ?? []) {
      const statuses = batch.flatMap(({ event }) => ("statusUpdate" in event ? event.statusUpdate.status : []));
      const latest = statuses.pop();
      if (!latest) continue;
      for (const earlier of statuses) if (!questionOf(earlier)) await onStatus?.(earlier);
      status = latest;
      if (!(await goesOn())) break;
    }
    if (hasEnded(status)) return await read(exchange, id, { isCharged: true });
  } catch (error) {
    // The task is stored and goes on, so the caller needs its id more than the reason why the wait has ended.
    if (waitSeconds === undefined || !(error instanceof A2AError)) throw error;
    if (hasEnded(status)) return { ...call, task: { ...call.task, status: { state: "TASK_STATE_WORKING" } } };
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
  return { ...call, task: { ...call.task, status } };
}
