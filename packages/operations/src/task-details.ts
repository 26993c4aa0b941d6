import { type Head, type JournalEntry, STATES, type TimelineEntry, type Wait } from "@longhaul/lifecycle";
import { jsonObjectSchema, partSchema, taskSchema } from "@longhaul/protocol";
import type { Store, TaskRecord } from "@longhaul/store";
import { z } from "zod";
import { explain, explanationSchema } from "./explain.ts";
import { viewWebhook, webhookDetailsSchema } from "./webhook-details.ts";

const time = z.iso.datetime();

export const waitSchema = z.object({
  id: z.string(),
  kind: z.enum(["question", "auth", "approval", "message", "sleep", "backoff", "limit", "call", "callback"]),
  since: time,
  expiresAt: time.optional(),
  prompt: z.array(partSchema).optional(),
  schema: jsonObjectSchema.optional(),
  role: z.string().optional().describe("The role that an operator needs to decide this approval."),
});

const stepSchema = z.object({
  name: z.string(),
  outcome: z.enum(["succeeded", "failed"]),
  attempts: z.int(),
  call: z.string().optional().describe("The call to another agent that the step is part of."),
  startedAt: time.optional().describe("When the attempt that succeeded started."),
  endedAt: time,
});

const timelineEntrySchema = z
  .looseObject({
    at: time,
    type: z.string(),
    actor: z.object({ type: z.enum(["caller", "operator", "worker", "callback"]), id: z.string() }),
    operation: z.string(),
    note: z.string().optional(),
    startedAt: time.optional().describe("With a step's error: when that attempt started."),
  })
  .describe("Further fields depend on the type.");

/** What lists show of a task. */
export const headlineSchema = z.object({
  id: z.string(),
  contextId: z.string(),
  state: z.enum(STATES),
  agent: z.string(),
  version: z.string(),
  skill: z.string(),
  owner: z.object({ tenant: z.string(), subject: z.string() }),
  createdAt: time,
  startedAt: time.optional(),
  finishedAt: time.optional(),
  held: z.boolean().describe("An operator has paused it."),
  failure: z.object({ code: z.string(), message: z.string() }).optional(),
  parentId: z.string().optional().describe("The task that called it."),
  rerunOf: z.string().optional().describe("The failed task that it runs again."),
  rerunId: z.string().optional().describe("The task that runs it again."),
});

/** Where a task stands: all of its details that do not just grow. */
const standingSchema = headlineSchema.extend({
  explanation: explanationSchema,
  cleanupOf: z.string().optional().describe("The task that it cleans up after."),
  cleanupId: z.string().optional().describe("The task that cleans up after it."),
  unreachedSteps: z.array(z.string()).optional().describe("Finished steps that the agent's code no longer reaches."),
  heldBack: z
    .enum(["serial", "maxConcurrentTasks", "tenant-share"])
    .optional()
    .describe("Why a task that is ready to run has not been given to a worker."),
  waits: z.array(waitSchema),
  webhooks: z.array(webhookDetailsSchema),
});
export type Standing = z.output<typeof standingSchema>;

/** What an operator sees of a task. */
export const taskDetailsSchema = standingSchema.extend({
  steps: z.array(stepSchema),
  timeline: z.array(timelineEntrySchema),
  task: taskSchema.describe("The task as its caller sees it."),
});
export type TaskDetails = z.output<typeof taskDetailsSchema>;

const iso = (milliseconds: number): string => new Date(milliseconds).toISOString();

export function viewHeadline(head: Head): z.output<typeof headlineSchema> {
  const { id, contextId, state, agent, version, skill, owner, startedAt, finishedAt, failure } = head;
  return {
    id,
    contextId,
    state,
    agent,
    version,
    skill,
    owner,
    createdAt: iso(head.createdAt),
    startedAt: startedAt === undefined ? undefined : iso(startedAt),
    finishedAt: finishedAt === undefined ? undefined : iso(finishedAt),
    held: head.held ?? false,
    failure: failure && { code: failure.code, message: failure.message },
    parentId: head.parent?.taskId,
    rerunOf: head.rerunOf,
    rerunId: head.rerunAs,
  };
}

export async function readStanding(store: Store, record: TaskRecord): Promise<Standing> {
  const { head } = record;
  const heldBack = await store.limits.holdback(head);
  return {
    ...viewHeadline(head),
    explanation: await explain(store, head, heldBack),
    cleanupOf: head.cleanupOf?.taskId,
    cleanupId: head.cleanupAs,
    unreachedSteps: head.unreached,
    heldBack,
    waits: head.waits.map(viewWait),
    webhooks: (await store.webhooks.of(head)).map((webhook) => viewWebhook(record, webhook)),
  };
}

export async function readTaskDetails(store: Store, record: TaskRecord, rootUrl?: string): Promise<TaskDetails> {
  const { tasks } = store;
  const { id } = record.head;
  const [standing, task, journal, timeline] = await Promise.all([
    readStanding(store, record),
    tasks.snapshot(record),
    tasks.journal(id, 0, record.journalLength),
    tasks.timeline(id),
  ]);
  const details = { ...standing, steps: journal.flatMap(viewStep), timeline: timeline.map(viewTimelineEntry), task };
  return store.blobs.links.insert(id, details, rootUrl);
}

export function viewTimelineEntry(entry: TimelineEntry): TaskDetails["timeline"][number] {
  const at = iso(entry.at);
  if (entry.type !== "error") return { ...entry, at };
  return { ...entry, at, startedAt: entry.startedAt === undefined ? undefined : iso(entry.startedAt) };
}

export function viewWait({ name, kind, since, expiresAt, prompt, schema, role }: Wait): TaskDetails["waits"][number] {
  return {
    id: name,
    kind,
    since: iso(since),
    expiresAt: expiresAt === undefined ? undefined : iso(expiresAt),
    prompt,
    schema,
    role,
  };
}

export function viewStep(entry: JournalEntry): TaskDetails["steps"] {
  if (entry.type !== "step" && entry.type !== "step-failed") return [];
  const step = { name: entry.name, attempts: entry.attempts, call: entry.call, endedAt: iso(entry.at) };
  return [
    entry.type === "step"
      ? { ...step, outcome: "succeeded", startedAt: iso(entry.startedAt) }
      : { ...step, outcome: "failed" },
  ];
}
