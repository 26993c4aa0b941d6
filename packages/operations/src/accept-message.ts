import { randomBytes, randomUUID } from "node:crypto";
import { type AgentManifest, checkerFor, readInput } from "@longhaul/agent";
import { withStableFileNames } from "@longhaul/blobs";
import { answerQuestion, type Change, createTask, deliverToInbox, findQuestion, setWebhook } from "@longhaul/lifecycle";
import { A2AError, isJsonObject, type JsonObject, type Message, type SendMessageRequest } from "@longhaul/protocol";
import { newTaskIds, type RequestIdentity, type TaskRecord } from "@longhaul/store";
import semver from "semver";
import { calledAgent } from "./agents.ts";
import type { Call } from "./call.ts";
import { withReferences } from "./message-files.ts";
import { activeExtensions, checkInputModes, checkOutputModes, chooseSkill } from "./negotiation.ts";
import { byCaller, readOwnTask } from "./own-task.ts";
import { requireScopes } from "./permissions.ts";
import { identify, taskOfRepeat } from "./request-identity.ts";
import { cacheFor, useCachedResult } from "./result-cache.ts";
import type { Runtime } from "./runtime.ts";
import { updateOnce } from "./update-once.ts";
import { inlineWebhookOf } from "./webhook-of.ts";

export type SendMode = "blocking" | "immediate" | "streaming";

interface Send {
  runtime: Runtime;
  call: Call;
  mode: SendMode;
  agent: AgentManifest;
  request: SendMessageRequest;
  message: Message;
  identity: RequestIdentity | undefined;
  extensions: string[];
}

/** Stores a message, as a new task or as the next turn of one, and gives that task. A retry only gives the task. */
export async function acceptMessage(
  runtime: Runtime,
  call: Call,
  request: SendMessageRequest,
  mode: SendMode,
): Promise<TaskRecord> {
  const agent = await calledAgent(runtime, call);
  const { messageId, ...content } = request.message;
  if (messageId === undefined && agent.strict)
    throw new A2AError("INVALID_PARAMS", "Invalid parameters: message.messageId: missing");
  const identity = identify({
    caller: call.caller,
    scope: [agent.name, content.taskId ?? content.contextId],
    content: [withStableFileNames(content), request.metadata],
    idempotencyKey: call.idempotencyKey,
    messageId: agent.dedupe ? messageId : undefined,
  });
  const message = { messageId: messageId ?? randomUUID(), ...content };
  const extensions = activeExtensions(agent, [...call.extensions, ...(message.extensions ?? [])]);
  const send = { runtime, call, mode, agent, request, message, identity, extensions };
  return message.taskId === undefined ? startTask(send) : continueTask(send, message.taskId);
}

function isResume({ call, mode }: Send): boolean {
  return call.lastEventId !== undefined && mode === "streaming";
}

/** A resumed stream makes no task and answers no question: its cursor belongs to a request that was taken before. */
async function resumedTask({ runtime, call, agent, identity }: Send, nearTaskId: string): Promise<TaskRecord> {
  const receipt = identity && (await runtime.store.receipt(nearTaskId, identity.key));
  if (receipt) return readOwnTask(runtime, call, taskOfRepeat(receipt, identity), { agent });
  throw new A2AError(
    "INVALID_PARAMS",
    "Last-Event-ID came with a request that repeats no earlier one. Resume with SubscribeToTask and the task's id.",
  );
}

async function startTask(send: Send): Promise<TaskRecord> {
  const { runtime, call, mode, agent, request, identity } = send;
  const { store } = runtime;
  const { tenant, subject, roles, scopes } = call.caller;
  const ids = call.fromTask?.ids ?? newTaskIds(call.caller, send.message.contextId, identity?.key);
  if (isResume(send)) return resumedTask(send, ids.id);

  const skill = chooseSkill(agent, request);
  requireScopes(call.caller, skill.scopes, `The skill ${JSON.stringify(skill.id)}`);
  const message = await withReferences(store, call, ids.id, send);
  const { acceptedOutputModes } = request.configuration ?? {};
  checkInputModes(message, skill.inputModes ?? agent.inputModes);
  checkOutputModes(acceptedOutputModes ?? [], skill.outputModes ?? agent.outputModes);
  checkFits(message, skill.inputSchema, `The input does not fit the skill ${JSON.stringify(skill.id)}`);

  const now = store.clock.now();
  const change = createTask(
    {
      id: ids.id,
      contextId: ids.contextId,
      owner: { tenant, subject },
      agent: agent.name,
      version: agent.version,
      major: semver.major(agent.version),
      skill: skill.id,
      seed: randomBytes(16).toString("base64url"),
      createdAt: now,
      deadlineAt: skill.deadlineMs === undefined ? undefined : now + skill.deadlineMs,
      inbox: agent.inbox ? { received: 0, read: 0 } : undefined,
      serial: agent.serial || undefined,
      blocking: mode === "blocking" || undefined,
      parent: call.fromTask?.parent,
      depth: callDepthIn(request.metadata),
      trace: call.trace,
      cleansUpAfter: skill.cleansUpAfter,
      cache: cacheFor(agent, skill, call.caller, request),
    },
    message,
    {
      metadata: request.metadata,
      acceptedOutputModes,
      extensions: unlessEmpty(send.extensions),
      roles: unlessEmpty(roles),
      scopes: unlessEmpty(scopes),
    },
    byCaller(call, "SendMessage"),
  );
  const webhook = inlineWebhookOf(runtime, call, request);
  if (webhook) setWebhook(change, { ...webhook, after: 0 });
  await useCachedResult(store, change);
  const result = await store.commit(change, undefined, {
    queueCaps: runtime.overload.queueCaps(call.caller),
    request: identity,
  });
  if (result.outcome === "repeat") return readOwnTask(runtime, call, taskOfRepeat(result.receipt, identity), { agent });
  if (result.outcome === "conflict") throw new Error(`The new task id ${ids.id} is taken.`);
  call.report?.concerns(change.head);
  return recordOfNew(change, result.version.revision);
}

/** Most of these lists are empty, and a task is kept in memory for days. */
const unlessEmpty = (list: string[] | undefined): string[] | undefined => (list?.length ? list : undefined);

/** The task as its first commit left it, so that a stream starts there however quick the worker is. */
function recordOfNew({ head, events, history, journal }: Change, revision: string): TaskRecord {
  const last = events.at(-1);
  if (!last || !("status" in last)) throw new Error("A new task starts with a status.");
  return {
    head,
    revision,
    status: last.status,
    lastEventId: events.length,
    historyLength: history.length,
    journalLength: journal.length,
  };
}

async function continueTask(send: Send, taskId: string): Promise<TaskRecord> {
  const { runtime, call, agent, request, identity } = send;
  const record = await readOwnTask(runtime, call, taskId, { agent });
  if (isResume(send)) return resumedTask(send, taskId);
  const { contextId, skill: skillId } = record.head;
  if ((send.message.contextId ?? contextId) !== contextId) {
    throw new A2AError(
      "INVALID_PARAMS",
      `message.contextId is not that of task ${taskId}. Leave it out, or send ${JSON.stringify(contextId)}.`,
    );
  }
  const skill = agent.skills.find(({ id }) => id === skillId);
  requireScopes(call.caller, skill?.scopes, `The skill ${JSON.stringify(skillId)}`);
  const message = await withReferences(runtime.store, call, taskId, send);
  checkInputModes(message, skill?.inputModes ?? agent.inputModes);

  const webhook = inlineWebhookOf(runtime, call, request);
  let questionId = questionIdIn(message.metadata) ?? questionIdIn(request.metadata);
  let decided = false;
  await updateOnce(runtime.store, record, { cause: byCaller(call, "SendMessage"), request: identity }, (change) => {
    if (webhook) setWebhook(change, { ...webhook, after: record.lastEventId });
    // The first look decides what the message is for. If another answer gets in before it, it is not for the next question.
    const question = decided && questionId === undefined ? undefined : findQuestion(change.head, questionId);
    questionId = question?.name;
    decided = true;
    if (!question) return deliverToInbox(change, message);
    checkFits(
      message,
      question.schema,
      `The answer does not fit the question ${JSON.stringify(question.name)}, which is still open`,
    );
    answerQuestion(change, question, message);
  });
  return readOwnTask(runtime, call, taskId, { agent });
}

function questionIdIn(metadata: JsonObject | undefined): string | undefined {
  const questionId = isJsonObject(metadata?.longhaul) ? metadata.longhaul.questionId : undefined;
  if (questionId === undefined || typeof questionId === "string") return questionId;
  throw new A2AError("INVALID_PARAMS", "Invalid parameters: metadata.longhaul.questionId: expected string");
}

/** A calling task says how deep it is, so that a circle ends even if it leads through another installation. */
function callDepthIn(metadata: JsonObject | undefined): number | undefined {
  const depth = isJsonObject(metadata?.longhaul) ? metadata.longhaul.callDepth : undefined;
  if (depth === undefined || (typeof depth === "number" && Number.isInteger(depth) && depth >= 0)) return depth;
  throw new A2AError("INVALID_PARAMS", "Invalid parameters: metadata.longhaul.callDepth: expected a whole number");
}

function checkFits(message: Message, schema: JsonObject | undefined, refusal: string): void {
  const reading = schema && readInput(message, checkerFor(schema));
  if (reading && !reading.ok) throw new A2AError("INVALID_PARAMS", `${refusal}: ${reading.problem}`);
}
