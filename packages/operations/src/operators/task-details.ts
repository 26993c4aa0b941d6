import { jsonObjectSchema, jsonSchema, partSchema, taskSchema } from "@longhaul/protocol";
import type { Store, TaskRecord } from "@longhaul/store";
import {
  endWithHook,
  type Head,
  isOfNotification,
  type JournalEntry,
  STATES,
  type TimelineEntry,
  type Wait,
} from "@longhaul/task";
import { z } from "zod";
import { isoTime } from "../iso-time.ts";
import { viewWebhook, webhookDetailsSchema } from "../webhooks/webhook-details.ts";
import { explain, explanationSchema } from "./explain.ts";

/** The details have the end of a long task's past. The routes for steps and for the timeline have all of it. */
const LATEST_TIMELINE_ENTRIES = 1000;
const LATEST_JOURNAL_ENTRIES = 2000;

const time = z.iso.datetime();

export const waitSchema = z.object({
  id: z.string(),
  kind: z.enum(["question", "auth", "approval", "message", "sleep", "backoff", "limit", "call", "callback", "event"]),
  since: time,
  expiresAt: time.optional(),
  prompt: z.array(partSchema).optional(),
  schema: jsonObjectSchema.optional(),
  role: z.string().optional().describe("The role that an operator needs to decide this approval."),
  event: z
    .object({ type: z.string(), key: z.string().optional() })
    .optional()
    .describe("The outside event that it waits for."),
  notified: z
    .object({
      count: z.int().describe("How many notifications were sent, reminders included."),
      at: time.optional().describe("When the latest was sent."),
      people: z.array(z.string()).describe("The first 20 who got a link."),
      error: z.string().optional().describe("Why the latest try failed."),
    })
    .optional()
    .describe("What its `notify` has done."),
});

const stepSchema = z.object({
  name: z.string(),
  outcome: z.enum(["succeeded", "failed"]),
  attempts: z.int(),
  call: z.string().optional().describe("The call to another agent that the step is part of."),
  startedAt: time.optional().describe("When the attempt that succeeded started."),
  endedAt: time,
});

const decisionSchema = z.object({
  waitId: z.string(),
  approved: z.boolean(),
  by: z.string(),
  at: time,
  note: z.string().optional(),
  data: jsonSchema.optional(),
});

export const timelineEntrySchema = z
  .looseObject({
    at: time,
    type: z.string(),
    actor: z.object({
      type: z.enum(["caller", "operator", "worker", "callback", "link"]),
      id: z.string(),
      link: z.string().optional().describe("The id of the link that the person used."),
    }),
    operation: z.string(),
    note: z.string().optional(),
    startedAt: time.optional().describe("With a step's error or usage: when that attempt started."),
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
  labels: z.record(z.string(), z.string()).optional().describe("Set by its caller or its agent."),
  createdAt: time,
  startedAt: time.optional(),
  finishedAt: time.optional(),
  restarts: z.int().optional().describe("How often it has called ctx.restart."),
  held: z.boolean().describe("An operator has paused it."),
  failure: z.object({ code: z.string(), message: z.string() }).optional(),
  parentId: z.string().optional().describe("The task that called it."),
  rerunOf: z.string().optional().describe("The failed task that it runs again."),
  rerunId: z.string().optional().describe("The task that runs it again."),
  refusesRerun: z.literal(true).optional().describe("It failed, and its onFailure may have undone its finished steps."),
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
  runningSteps: z.array(z.string()).optional().describe("Up to five, a second late, once its run has taken that long."),
  waits: z.array(waitSchema),
  webhooks: z.array(webhookDetailsSchema),
});
export type Standing = z.output<typeof standingSchema>;

/** What an operator sees of a task. */
export const taskDetailsSchema = standingSchema.extend({
  steps: z.array(stepSchema),
  hasEarlierSteps: z.literal(true).optional().describe("`steps` has only the latest. `/steps` lists all."),
  decisions: z.array(decisionSchema).describe("Of its approvals, from the same time as `steps`."),
  timeline: z.array(timelineEntrySchema),
  earlierEntries: z.int().optional().describe("How many entries `timeline` leaves out. `/timeline` lists all."),
  task: taskSchema.describe("The task as its caller sees it."),
});
export type TaskDetails = z.output<typeof taskDetailsSchema>;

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
    labels: head.labels,
    createdAt: isoTime(head.createdAt),
    startedAt: isoTime(startedAt),
    finishedAt: isoTime(finishedAt),
    restarts: head.generation?.restarts,
    held: head.held ?? false,
    failure: failure && { code: failure.code, message: failure.message },
    parentId: head.parent?.taskId,
    rerunOf: head.rerunOf,
    rerunId: head.rerunAs,
    refusesRerun: endWithHook(head) === "failed" || undefined,
  };
}

export async function readStanding(store: Store, record: TaskRecord): Promise<Standing> {
  const { head } = record;
  const worker = head.run.phase === "running" ? head.run.worker : undefined;
  const heldBack = await store.limits.holdback(head);
  return {
    ...viewHeadline(head),
    explanation: await explain(store, head, heldBack),
    cleanupOf: head.cleanupOf?.taskId,
    cleanupId: head.cleanupAs,
    unreachedSteps: head.unreached,
    heldBack,
    runningSteps: worker === undefined ? undefined : await store.runningSteps.of(worker, head.id),
    waits: head.waits.filter(({ name }) => !isOfNotification(name)).map(viewWait),
    webhooks: (await store.webhooks.of(head)).map((webhook) => viewWebhook(record, webhook)),
  };
}

export async function readTaskDetails(store: Store, record: TaskRecord, rootUrl?: string): Promise<TaskDetails> {
  const { tasks } = store;
  const { id } = record.head;
  const firstResult = Math.max(0, record.journalLength - LATEST_JOURNAL_ENTRIES);
  const readTimeline = async (): Promise<[first: number, TimelineEntry[]]> => {
    const first = Math.max(0, (await tasks.timelinePage(id, 0, 0)).length - LATEST_TIMELINE_ENTRIES);
    return [first, await tasks.timeline(id, first)];
  };
  const [standing, task, journal, [firstEntry, timeline]] = await Promise.all([
    readStanding(store, record),
    tasks.snapshot(record),
    tasks.journal(id, firstResult, record.journalLength),
    readTimeline(),
  ]);
  const details = {
    ...standing,
    steps: journal.flatMap(viewStep),
    ...(firstResult > 0 && { hasEarlierSteps: true as const }),
    decisions: journal.flatMap(viewDecision),
    timeline: timeline.map(viewTimelineEntry),
    ...(firstEntry > 0 && { earlierEntries: firstEntry }),
    task,
  };
  return store.files.links.insert(id, details, rootUrl);
}

export function viewTimelineEntry(entry: TimelineEntry): TaskDetails["timeline"][number] {
  const at = isoTime(entry.at);
  if (entry.type !== "error" && entry.type !== "usage") return { ...entry, at };
  return { ...entry, at, startedAt: isoTime(entry.startedAt) };
}

export function viewWait({
  name,
  kind,
  since,
  expiresAt,
  prompt,
  schema,
  role,
  event,
  notified,
}: Wait): TaskDetails["waits"][number] {
  return {
    id: name,
    kind,
    since: isoTime(since),
    expiresAt: isoTime(expiresAt),
    prompt,
    schema,
    role,
    event: event && { type: event.type, key: event.key },
    notified: notified && { ...notified, at: isoTime(notified.at) },
  };
}

export function viewStep(entry: JournalEntry): TaskDetails["steps"] {
  if (entry.type !== "step" && entry.type !== "step-failed") return [];
  const step = { name: entry.name, attempts: entry.attempts, call: entry.call, endedAt: isoTime(entry.at) };
  return [
    entry.type === "step"
      ? { ...step, outcome: "succeeded", startedAt: isoTime(entry.startedAt) }
      : { ...step, outcome: "failed" },
  ];
}

export function viewDecision(entry: JournalEntry): TaskDetails["decisions"] {
  if (entry.type !== "wait" || entry.outcome.type !== "decision") return [];
  const { approved, by, note, data } = entry.outcome;
  return [{ waitId: entry.name, approved, by, at: isoTime(entry.at), note: note || undefined, data }];
}
