import { type ApiKeyRecord, isTaskId } from "@longhaul/store";
import type { Change, Owner } from "@longhaul/task";
import type { Identity } from "../auth/identity.ts";
import { isoTime } from "../iso-time.ts";

/** What an agent's name can be. Anything else in its place is a caller's free text. */
const AGENT_NAME = /^[\w-]{1,64}$/;

const SCHEDULE_ID = /^([\da-f-]{36}|[\w-]{1,64}\.[\w-]{1,100})$/;

/** Who acts, as far as that is known. */
export interface Who extends Partial<Pick<Identity, "tenant" | "subject" | "keyId" | "address">> {
  method?: Identity["method"] | "callback" | "link" | "cli";
}

export interface AuditAction {
  operation: string;
  caller: Who;
  agent?: string;
  taskId?: string;
  scheduleId?: string;
  /** The caller whose data it is about, if it names one. */
  owner?: Owner;
}

/** It is stored as JSON, so it is part of the stored format. docs/audit.md explains each field. */
export interface AuditRecord extends Who {
  at: string;
  operation: string;
  outcome: "changed" | "ok" | "refused" | "failed";
  reason?: string;
  agent?: string;
  taskId?: string;
  scheduleId?: string;
  owner?: Owner;
  from?: string;
  to?: string;
  approval?: { name: string; approved: boolean };
  link?: string;
  pushTo?: string;
  apiKey?: Pick<ApiKeyRecord, "id" | "name" | "tenant" | "roles" | "scopes">;
  through?: number;
  count?: number;
  until?: string;
}

/** Fields are picked one by one, here and below, so that nothing which is added to their sources can leak in. */
export function recordOf(action: AuditAction, at: number, outcome: AuditRecord["outcome"]): AuditRecord {
  const { operation, caller, agent = "", taskId = "", scheduleId = "", owner } = action;
  const { tenant, subject, method, keyId, address } = caller;
  return {
    at: isoTime(at),
    operation,
    outcome,
    tenant,
    subject,
    method,
    keyId,
    address,
    agent: AGENT_NAME.test(agent) ? agent : undefined,
    taskId: isTaskId(taskId) ? taskId : undefined,
    scheduleId: SCHEDULE_ID.test(scheduleId) ? scheduleId : undefined,
    owner: owner && { tenant: owner.tenant, subject: owner.subject },
  };
}

/** A record about the trail itself, such as its start or a loss of records. */
export function noticeOf(operation: `audit.${string}`, at: number, count?: number): AuditRecord {
  return { at: isoTime(at), operation, outcome: operation === "audit.start" ? "ok" : "failed", count };
}

export function recordOfChange(
  action: AuditAction,
  { head, before, cause: { actor }, timeline, webhooks, now }: Change,
): AuditRecord {
  const [approval] = timeline.flatMap((entry) =>
    entry.type === "wait-closed" && (entry.outcome === "approved" || entry.outcome === "declined")
      ? { name: entry.wait, approved: entry.outcome === "approved" }
      : [],
  );
  const [setting] = webhooks.values();
  return {
    ...recordOf({ ...action, agent: head.agent, taskId: head.id, owner: head.owner }, now, "changed"),
    ...(actor.type === "link" && { tenant: head.owner.tenant, subject: actor.id, link: actor.link }),
    from: before?.state,
    to: head.state,
    approval,
    // The rest of a webhook's URL is often a secret.
    pushTo: setting && URL.parse(setting.webhook.url)?.origin,
  };
}

export function recordOfApiKey(
  action: AuditAction,
  at: number,
  { id, name, tenant, roles, scopes }: ApiKeyRecord,
): AuditRecord {
  return { ...recordOf(action, at, "changed"), apiKey: { id, name, tenant, roles, scopes } };
}
