import { partOfInput } from "@longhaul/agent";
import { activeTrace } from "@longhaul/infra";
import { A2AError, type AgentManifest, type Json, type JsonObject, type Message } from "@longhaul/protocol";
import { isOutage, type Store, taskIdsOfKey } from "@longhaul/store";
import type { Owner } from "@longhaul/task";
import { ANONYMOUS } from "../auth/identity.ts";
import { isMade } from "../calls/local-send.ts";
import type { RequestContext } from "../request-context.ts";
import type { SendMessage } from "../runtime.ts";

/**
 * The default owner of a trigger's task. With no authentication that is every caller. With it, no credential has this
 * subject, so only operators see the task.
 */
export const DEFAULT_OWNER: Owner = { tenant: ANONYMOUS.tenant, subject: ANONYMOUS.subject };

export interface TriggerParts {
  store: Pick<Store, "tasks" | "registry" | "clock">;
  sendMessage: SendMessage;
}

export interface TaskStart {
  agent: string;
  /** Default: the one that a message gets if it names none. */
  skill?: string;
  /** A string is sent as a text part, and any other value as a data part. Default: empty text. */
  input?: Json;
  owner: Owner;
  /** Default: those that the agent and the skill require. */
  scopes?: string[];
  labels?: Record<string, string>;
  /** Names this start among all of the owner's, for good: the task's id derives from it. */
  key: string;
  /** The starts that have the same one share a context. Default: the task has its own. */
  contextKey?: string;
  /** Becomes `ctx.metadata`. */
  metadata?: JsonObject;
  /** How many calls and outside events lie between the task and a request. */
  depth?: number;
  /** The position after which outside events count for the task. Default: when it is made. */
  eventsAfter?: number;
  /** No start with this key was tried before this time. */
  since: number;
}

export type Started = { taskId: string } | { refusal: string };

/**
 * Starts a task of the agent's current version with no request behind it, through the operation that every caller uses.
 * A repeat gives the same task, even if the input or the agent has changed since. Throws UNAVAILABLE during an outage
 * and while the queue is full, so that the trigger tries again later.
 */
export async function startTask({ store, sendMessage }: TriggerParts, start: TaskStart): Promise<Started> {
  const { owner, key, contextKey, skill, labels, depth: callDepth, eventsAfter } = start;
  const ids = taskIdsOfKey(owner, key, contextKey);
  const started = { taskId: ids.id };
  if (await isMade(store, ids.id, start.since)) return started;

  const agent = await store.registry.find(start.agent);
  if (!agent) return { refusal: `There is no agent ${JSON.stringify(start.agent)}.` };
  const context: RequestContext = {
    agent: agent.name,
    caller: { ...owner, method: "trigger", roles: [], scopes: start.scopes ?? requiredScopes(agent, skill) },
    protocolVersion: "1.0",
    signal: new AbortController().signal,
    idempotencyKey: ids.id,
    extensions: agent.extensions.filter(({ required }) => required).map(({ uri }) => uri),
    trace: activeTrace(),
    fromTrigger: { agent, ids, eventsAfter },
  };
  const longhaul = { ...(labels && { labels }), ...(callDepth !== undefined && { callDepth }) };
  try {
    await sendMessage(context, {
      message: {
        ...messageOfInput(ids.id, start.input),
        ...(contextKey !== undefined && { contextId: ids.contextId }),
      },
      metadata: {
        ...start.metadata,
        ...(skill !== undefined && { skill }),
        ...(Object.keys(longhaul).length > 0 && { longhaul }),
      },
      configuration: { returnImmediately: true, historyLength: 0 },
    });
    return started;
  } catch (error) {
    if (!(error instanceof A2AError) || isOutage(error) || error.retryAfterSeconds !== undefined) throw error;
    // An earlier try may have made the task with other content, or made one that has been deleted since.
    const isRepeat = error.reason === "TASK_NOT_FOUND" || (await store.tasks.get(ids.id)) !== undefined;
    return isRepeat ? started : { refusal: error.message };
  }
}

/** The message that a trigger's task gets. */
export function messageOfInput(messageId: string, input: Json | undefined): Message {
  return { messageId, role: "ROLE_USER", parts: [partOfInput(input)] };
}

export function requiredScopes(
  { scopes = [], skills, defaultSkill }: AgentManifest,
  skill: string | undefined,
): string[] {
  const chosen = skills.length === 1 ? skills[0] : skills.find(({ id }) => id === (skill ?? defaultSkill));
  return [...new Set([...scopes, ...(chosen?.scopes ?? [])])];
}
