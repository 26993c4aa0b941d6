import { randomUUID } from "node:crypto";
import { letOthersRun } from "@longhaul/infra";
import {
  A2AError,
  type AgentManifest,
  type JsonObject,
  jsonSize,
  LARGE_JSON_SIZE,
  longhaulMetadata,
  type Message,
  merge,
  type SendMessageRequest,
} from "@longhaul/protocol";
import { newTaskIds, type RequestIdentity, type TaskRecord, withStableFileNames } from "@longhaul/store";
import {
  answerQuestion,
  type Change,
  createTask,
  deliverToInbox,
  findQuestion,
  newSeed,
  setWebhook,
} from "@longhaul/task";
import semver from "semver";
import { calledAgent } from "../agents/agents.ts";
import { requireScopes } from "../auth/permissions.ts";
import { withinTokenLimits } from "../auth/token-limits.ts";
import { withReferences } from "../files/message-files.ts";
import type { RequestContext } from "../request-context.ts";
import type { Runtime } from "../runtime.ts";
import { checkFits } from "../schema-checks.ts";
import { inlineWebhookOf } from "../webhooks/webhook-of.ts";
import { activeExtensions, checkInputModes, checkOutputModes, chooseSkill } from "./negotiation.ts";
import { byCaller, readOwnTask } from "./own-task.ts";
import { identify, taskOfRefusedRepeat, taskOfRepeat } from "./request-identity.ts";
import { cacheFor, useCachedResult } from "./result-cache.ts";
import { sentLabels } from "./sent-labels.ts";
import { updateOnce } from "./update-once.ts";

export type SendMode = "blocking" | "immediate" | "streaming";

interface Send {
  runtime: Runtime;
  context: RequestContext;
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
  context: RequestContext,
  sent: SendMessageRequest,
  mode: SendMode,
): Promise<TaskRecord> {
  const agent = await calledAgent(runtime, context);
  const request = context.caller.limitedTo ? await withinTokenLimits(runtime.store, context.caller, sent) : sent;
  const { messageId, ...content } = request.message;
  const identity = await identify({
    caller: context.caller,
    scope: [agent.name, content.taskId ?? content.contextId],
    content: [withStableFileNames(content), request.metadata],
    idempotencyKey: context.idempotencyKey,
    messageId: agent.dedupe ? messageId : undefined,
    isEncrypting: runtime.store.codec.isEncrypting,
  });
  const message = { messageId: messageId ?? randomUUID(), ...content };
  const ids =
    (context.fromTask ?? context.fromTrigger)?.ids ?? newTaskIds(context.caller, message.contextId, identity?.key);
  try {
    if (messageId === undefined && agent.strict)
      throw new A2AError("INVALID_PARAMS", "Invalid parameters: message.messageId: missing");
    if (request.partWithoutKind !== undefined && agent.strict)
      throw new A2AError("INVALID_PARAMS", `Invalid parameters: ${request.partWithoutKind}.kind: missing`);
    const extensions = activeExtensions(agent, [...context.extensions, ...(message.extensions ?? [])]);
    const send = { runtime, context, mode, agent, request, message, identity, extensions };
    return await (message.taskId === undefined ? startTask(send, ids) : continueTask(send, message.taskId));
  } catch (error) {
    const taskId = await taskOfRefusedRepeat(runtime.store, message.taskId ?? ids.id, identity, error);
    return readOwnTask(runtime, context, taskId, { agent });
  }
}

function isResume({ context, mode }: Send): boolean {
  return context.lastEventId !== undefined && mode === "streaming";
}

/** A resumed stream makes no task and answers no question: its cursor belongs to a request that was taken before. */
async function resumedTask(
  { runtime, context, agent, identity }: Send,
  task: TaskRecord | string,
): Promise<TaskRecord> {
  const receipt = identity && (await runtime.store.tasks.receipt(task, identity.key));
  if (receipt) return readOwnTask(runtime, context, taskOfRepeat(receipt, identity), { agent });
  throw new A2AError(
    "INVALID_PARAMS",
    "Last-Event-ID came with a request that repeats no earlier one. Resume with SubscribeToTask and the task's id.",
  );
}

async function startTask(send: Send, ids: { id: string; contextId: string }): Promise<TaskRecord> {
  const { runtime, context, mode, agent, request, identity } = send;
  const { store } = runtime;
  const { tenant, subject, roles, scopes } = context.caller;
  if (isResume(send)) return resumedTask(send, ids.id);

  const skill = chooseSkill(agent, request);
  requireScopes(context.caller, skill.scopes, `The skill ${JSON.stringify(skill.id)}`);
  const labels = sentLabels(request);
  const message = await withReferences(store, context, ids.id, send);
  const { acceptedOutputModes } = request.configuration ?? {};
  checkInputModes(message, skill.inputModes ?? agent.inputModes);
  checkOutputModes(acceptedOutputModes ?? [], skill.outputModes ?? agent.outputModes);
  const isLongCheck = skill.inputSchema !== undefined && jsonSize(message) >= LARGE_JSON_SIZE;
  if (isLongCheck) await letOthersRun();
  checkFits(message, skill.inputSchema, `The input does not fit the skill ${JSON.stringify(skill.id)}`);
  if (isLongCheck) await letOthersRun();

  // A call from a task is part of work that was accepted.
  const overQuota = context.fromTask ? undefined : await store.quota.refusal(tenant, [message, request.metadata]);
  if (overQuota) throw overQuota;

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
      seed: newSeed(),
      createdAt: now,
      deadlineAt: skill.deadlineMs === undefined ? undefined : now + skill.deadlineMs,
      retentionMs: agent.retentionMs,
      labels,
      opensContext: (message.contextId === undefined && store.tiers.hasDatabase) || undefined,
      inbox: agent.inbox ? { received: 0, read: 0 } : undefined,
      serial: agent.serial || undefined,
      blocking: mode === "blocking" || undefined,
      parent: context.fromTask?.parent,
      depth: callDepthIn(request.metadata),
      eventReader: context.fromTrigger?.eventsAfter ? { since: context.fromTrigger.eventsAfter } : undefined,
      trace: context.trace,
      cleansUpAfter: skill.cleansUpAfter,
      cache: await cacheFor(store, agent, skill, context.caller, request),
    },
    message,
    {
      metadata: request.metadata,
      acceptedOutputModes,
      extensions: unlessEmpty(send.extensions),
      roles: unlessEmpty(roles),
      scopes: unlessEmpty(scopes),
    },
    byCaller(context, "SendMessage"),
  );
  const webhook = inlineWebhookOf(runtime, context, request);
  if (webhook) setWebhook(change, { ...webhook, after: 0 });
  await useCachedResult(store, change);
  const result = await store.tasks.create(change, {
    // The caps turn new work away, and a call from a task is part of work that was accepted.
    queueCaps: context.fromTask ? undefined : runtime.overload.queueCaps(context.caller),
    request: identity,
  });
  if (result.outcome === "repeat")
    return readOwnTask(runtime, context, taskOfRepeat(result.receipt, identity), { agent });
  if (result.outcome === "conflict") throw new Error(`The new task id ${ids.id} is taken.`);
  context.report?.concerns(change.head);
  const starts = result.entries && merge(result.entries, { log: result.entries.events });
  return merge(recordOfNew(change, result.version.revision), { starts });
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
  const { runtime, context, agent, request, identity } = send;
  const record = await readOwnTask(runtime, context, taskId, { agent });
  if (isResume(send)) return resumedTask(send, record);
  const { contextId, skill: skillId } = record.head;
  if ((send.message.contextId ?? contextId) !== contextId) {
    throw new A2AError(
      "INVALID_PARAMS",
      `message.contextId is not that of task ${taskId}. Leave it out, or send ${JSON.stringify(contextId)}.`,
    );
  }
  const skill = agent.skills.find(({ id }) => id === skillId);
  requireScopes(context.caller, skill?.scopes, `The skill ${JSON.stringify(skillId)}`);
  const message = await withReferences(runtime.store, context, taskId, send);
  checkInputModes(message, skill?.inputModes ?? agent.inputModes);

  const webhook = inlineWebhookOf(runtime, context, request);
  let questionId = questionIdIn(message.metadata) ?? questionIdIn(request.metadata);
  let decided = false;
  const overQuota = await runtime.store.quota.refusal(context.caller.tenant, message);
  await updateOnce(runtime.store, record, { cause: byCaller(context, "SendMessage"), request: identity }, (change) => {
    if (webhook) setWebhook(change, { ...webhook, after: record.lastEventId });
    // The first try decides which question the message answers. After a conflict it must not answer a later one.
    const question = decided && questionId === undefined ? undefined : findQuestion(change.head, questionId);
    questionId = question?.name;
    decided = true;
    // An answer passes, since it lets a task end and make room.
    if (!question && overQuota && !context.fromTask) throw overQuota;
    if (!question) return deliverToInbox(change, message);
    checkFits(
      message,
      question.schema,
      `The answer does not fit the question ${JSON.stringify(question.name)}, which is still open`,
    );
    answerQuestion(change, question, message);
  });
  return readOwnTask(runtime, context, taskId, { agent });
}

function questionIdIn(metadata: JsonObject | undefined): string | undefined {
  const { questionId } = longhaulMetadata({ metadata });
  if (questionId === undefined || typeof questionId === "string") return questionId;
  throw new A2AError("INVALID_PARAMS", "Invalid parameters: metadata.longhaul.questionId: expected string");
}

/** A calling task says how deep it is, so that a circle ends even if it leads through another installation. */
function callDepthIn(metadata: JsonObject | undefined): number | undefined {
  const depth = longhaulMetadata({ metadata }).callDepth;
  if (depth === undefined || (typeof depth === "number" && Number.isInteger(depth) && depth >= 0)) return depth;
  throw new A2AError("INVALID_PARAMS", "Invalid parameters: metadata.longhaul.callDepth: expected a whole number");
}
