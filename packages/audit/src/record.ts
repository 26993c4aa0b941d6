import type { Identity } from "@longhaul/auth";
import type { Change, Owner } from "@longhaul/lifecycle";
import { type ApiKeyRecord, isTaskId } from "@longhaul/store";

/** What an agent's name can be. Anything else in its place is a caller's free text. */
const AGENT_NAME = /^[\w-]{1,64}$/;

/** Who acts, as far as that is known. */
export interface Who extends Partial<Pick<Identity, "tenant" | "subject" | "keyId" | "address">> {
  method?: Identity["method"] | "callback" | "link" | "cli";
}

export interface Deed {
  operation: string;
  caller: Who;
  agent?: string;
  taskId?: string;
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
  owner?: Owner;
  from?: string;
  to?: string;
  approval?: { name: string; approved: boolean };
  pushTo?: string;
  apiKey?: Pick<ApiKeyRecord, "id" | "name" | "tenant" | "roles" | "scopes">;
  through?: number;
  count?: number;
  until?: string;
}

export function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

/** Fields are picked one by one, here and below, so that nothing which is added to their sources can leak in. */
export function recordOf(deed: Deed, at: number, outcome: AuditRecord["outcome"]): AuditRecord {
  const { operation, caller, agent = "", taskId = "", owner } = deed;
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
    owner: owner && { tenant: owner.tenant, subject: owner.subject },
  };
}

/** Something that the trail says of itself. */
export function noticeOf(operation: `audit.${string}`, at: number, count?: number): AuditRecord {
  return { at: isoTime(at), operation, outcome: operation === "audit.start" ? "ok" : "failed", count };
}

export function recordOfChange(deed: Deed, { head, before, timeline, webhooks, now }: Change): AuditRecord {
  const [approval] = timeline.flatMap((entry) =>
    entry.type === "wait-closed" && (entry.outcome === "approved" || entry.outcome === "declined")
      ? { name: entry.wait, approved: entry.outcome === "approved" }
      : [],
  );
  const [setting] = webhooks.values();
  return {
    ...recordOf({ ...deed, agent: head.agent, taskId: head.id, owner: head.owner }, now, "changed"),
    from: before?.state,
    to: head.state,
    approval,
    // The rest of a webhook's URL is often a secret.
    pushTo: setting && URL.parse(setting.webhook.url)?.origin,
  };
}

export function recordOfApiKey(deed: Deed, at: number, { id, name, tenant, roles, scopes }: ApiKeyRecord): AuditRecord {
  return { ...recordOf(deed, at, "changed"), apiKey: { id, name, tenant, roles, scopes } };
}
