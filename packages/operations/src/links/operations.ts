import { randomUUID } from "node:crypto";
import { A2AError, type Message, parseParams } from "@longhaul/protocol";
import type { Store, TaskRecord } from "@longhaul/store";
import {
  answerQuestion,
  type Cause,
  type Change,
  type DecisionLink,
  decideApproval,
  digest,
  type Head,
  readLinkToken,
  type Wait,
} from "@longhaul/task";
import { z } from "zod";
import type { Identity } from "../auth/identity.ts";
import { requireRole } from "../auth/permissions.ts";
import type { Operation } from "../operation.ts";
import { resumeRequestSchema } from "../operators/operator-requests.ts";
import type { UrlHolder } from "../request-context.ts";
import { checkApprovalData, checkFits } from "../schema-checks.ts";
import { type ClosedLink, type OpenLink, viewClosed, viewOpen, viewResult, waitOf } from "./link-view.ts";

const { note, data } = resumeRequestSchema.shape;

/** Unlike an operator's resume, it has no default: an empty POST from a mail scanner must not approve. */
export const linkDecisionSchema = z.strictObject({ approved: z.boolean(), note, data });
export const linkAnswerSchema = z
  .strictObject({ text: z.string().optional(), data })
  .refine(({ text, data: value }) => value !== undefined || text?.trim(), "expected an answer, as text or data");

export interface LinkContext {
  caller: UrlHolder;
  /** Who is signed in. It is called only for a link that needs that, with who they should be. */
  authenticate(wanted: Pick<Identity, "tenant" | "subject" | "roles">): Promise<Identity>;
}

export interface LinkRequest {
  taskId: string;
  token: string;
}

interface Opened {
  record: TaskRecord;
  link: DecisionLink;
  /** Undefined once it has closed, or its time is up. */
  wait: Wait | undefined;
}

const readLink: Operation<LinkContext, LinkRequest, OpenLink | ClosedLink> = {
  summary: "Show what a link asks, or how that was decided",
  permission: "url",
  target: ({ taskId }) => ({ taskId }),
  async handle({ store }, context, request): Promise<OpenLink | ClosedLink> {
    const { record, link, wait } = await open(store, context, request);
    return wait ? viewOpen(record.head, wait, link) : viewClosed(store.tasks, record, link);
  },
};

export interface LinkReply {
  /** The body as it was sent. A second reply with the same text is a repeat. */
  text: string;
  /** The body in the shape that `linkDecisionSchema` or `linkAnswerSchema` reads. */
  json(link: OpenLink): unknown;
}

export interface DecideRequest extends LinkRequest {
  /** The handler calls it only once the token has proved right. */
  readReply(): Promise<LinkReply>;
}

/** `counts` is false if something else had closed the wait. */
const decideByLink: Operation<LinkContext, DecideRequest, { outcome: ClosedLink; counts: boolean }> = {
  summary: "Decide an approval, or answer a question, as the person that a link is for",
  permission: "url",
  target: ({ taskId }) => ({ taskId }),
  async handle({ store }, context, request): Promise<{ outcome: ClosedLink; counts: boolean }> {
    const opened = await open(store, context, request);
    const reply = await request.readReply();
    const key = digest("link", request.token, reply.text);
    const outcome = opened.wait && (await decide(store, opened, opened.wait, reply, key));
    if (outcome) return { outcome, counts: true };
    const { record, link } = opened.wait ? await open(store, context, request) : opened;
    const counts = Boolean(await store.tasks.receipt(record, key));
    return { outcome: await viewClosed(store.tasks, record, link), counts };
  },
};

export const LINK_OPERATIONS = { readLink, decideByLink };

async function open({ tasks, clock }: Store, context: LinkContext, { taskId, token }: LinkRequest): Promise<Opened> {
  const record = await tasks.get(taskId);
  const link = record && record.head.deletedAt === undefined && readLinkToken(record.head, token);
  if (!link) {
    throw new A2AError("TASK_NOT_FOUND", "This link is not valid. It may be cut short, or its task may have moved on.");
  }
  const wait = waitOf(record.head, link);
  if (link.signIn) {
    const wanted = { tenant: record.head.owner.tenant, subject: link.person, roles: wait?.role ? [wait.role] : [] };
    requirePerson(await context.authenticate(wanted), record.head, link, wait);
  }
  // With no worker up, a wait stays in the head past its time.
  return { record, link, wait: (wait?.expiresAt ?? Infinity) > clock.now() ? wait : undefined };
}

/** Undefined if the wait closes first. */
async function decide(
  store: Store,
  { record, link }: Opened,
  wait: Wait,
  reply: LinkReply,
  key: string,
): Promise<ClosedLink | undefined> {
  const body = reply.json(viewOpen(record.head, wait, link)) ?? {};
  const { note: text, apply } =
    wait.kind === "approval" ? await decision(store, record.head, link, wait, body) : answer(wait, body);
  const cause: Cause = { actor: { type: "link", id: link.person, link: link.id }, operation: "decide", note: text };
  let outcome: ClosedLink | undefined;
  function close(change: Change): void {
    // After a restart, a wait of the same name is another wait.
    const stillOpen = change.head.seed === record.head.seed && waitOf(change.head, link);
    if (stillOpen) apply(change, stillOpen);
    [outcome] = change.journal.flatMap((entry) => (entry.type === "wait" ? viewResult(entry) : []));
  }
  await store.tasks.update(record, cause, close, { request: { key, fingerprint: "" } });
  return outcome;
}

/** An author may name a person by their subject, or by what stands after its `jwt:`, `key:` or `app:`. */
function namesSubject(person: string, subject: string): boolean {
  return person === subject || person === subject.replace(/^\w+:/, "");
}

function requirePerson(caller: Identity, { owner }: Head, { person }: DecisionLink, wait: Wait | undefined): void {
  if (caller.method === "none") {
    throw new A2AError("PERMISSION_DENIED", "This link needs a sign-in, and this server has no authentication set.");
  }
  if (caller.limitedTo || !namesSubject(person, caller.subject)) {
    throw new A2AError("PERMISSION_DENIED", `This link is for ${person}, and you are signed in as ${caller.subject}.`);
  }
  if (caller.tenant !== owner.tenant) requireRole(caller, "operator", "A task of another tenant", owner.tenant);
  if (wait?.role !== undefined) requireRole(caller, wait.role, "This approval", owner.tenant);
}

interface Closing {
  note?: string;
  apply(change: Change, wait: Wait): void;
}

async function decision(
  { registry }: Store,
  head: Head,
  link: DecisionLink,
  wait: Wait,
  body: unknown,
): Promise<Closing> {
  const { approved, note: text, data: value } = parseParams(linkDecisionSchema, body);
  // Without regard to case, since people write an email address in either.
  const isOwn = namesSubject(link.person.toLowerCase(), head.owner.subject.toLowerCase());
  if (approved && isOwn && !(await registry.find(head.agent))?.selfApproval) {
    throw new A2AError("PERMISSION_DENIED", "You sent this task, so someone else has to approve it.");
  }
  if (approved) checkApprovalData(wait, value);
  return { note: text, apply: (change, approval) => decideApproval(change, approval, approved, value) };
}

function answer(wait: Wait, body: unknown): Closing {
  const { text, data: value } = parseParams(linkAnswerSchema, body);
  const parts = [...(text === undefined ? [] : [{ text }]), ...(value === undefined ? [] : [{ data: value }])];
  const message: Message = { messageId: randomUUID(), role: "ROLE_USER", parts };
  checkFits(message, wait.schema, "The answer does not fit the question");
  return { apply: (change, question) => answerQuestion(change, question, message) };
}
