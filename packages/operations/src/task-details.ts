import { type JournalEntry, STATES, type TimelineEntry, type Wait } from "@longhaul/lifecycle";
import { jsonObjectSchema, partSchema, taskSchema } from "@longhaul/protocol";
import type { Store, TaskRecord } from "@longhaul/store";
import { z } from "zod";
import { viewWebhook, webhookDetailsSchema } from "./webhook-details.ts";

const time = z.iso.datetime();

const waitSchema = z.object({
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
  })
  .describe("Further fields depend on the type.");

/** What an operator sees of a task. */
export const taskDetailsSchema = z.object({
  id: z.string(),
  state: z.enum(STATES),
  agent: z.string(),
  version: z.string(),
  skill: z.string(),
  owner: z.object({ tenant: z.string(), subject: z.string() }),
  createdAt: time,
  parentId: z.string().optional().describe("The task that called it."),
  cleanupOf: z.string().optional().describe("The task that it cleans up after."),
  cleanupId: z.string().optional().describe("The task that cleans up after it."),
  unreachedSteps: z.array(z.string()).optional().describe("Finished steps that the agent's code no longer reaches."),
  held: z.boolean().describe("An operator has paused it."),
  heldBack: z
    .enum(["serial", "maxConcurrentTasks", "tenant-share"])
    .optional()
    .describe("Why a task that is ready to run has not been given to a worker."),
  waits: z.array(waitSchema),
  steps: z.array(stepSchema),
  timeline: z.array(timelineEntrySchema),
  webhooks: z.array(webhookDetailsSchema),
  task: taskSchema.describe("The task as its caller sees it."),
});
export type TaskDetails = z.output<typeof taskDetailsSchema>;

const iso = (milliseconds: number): string => new Date(milliseconds).toISOString();

export async function readTaskDetails({ limits, tasks, webhooks }: Store, record: TaskRecord): Promise<TaskDetails> {
  const { id, state, agent, version, skill, owner, createdAt, held = false, waits, parent } = record.head;
  const [task, journal, timeline] = await Promise.all([tasks.snapshot(record), tasks.journal(id), tasks.timeline(id)]);
  return {
    id,
    state,
    agent,
    version,
    skill,
    owner,
    createdAt: iso(createdAt),
    parentId: parent?.taskId,
    cleanupOf: record.head.cleanupOf?.taskId,
    cleanupId: record.head.cleanupAs,
    unreachedSteps: record.head.unreached,
    held,
    heldBack: await limits.holdback(record.head),
    waits: waits.map(viewWait),
    steps: journal.flatMap(viewStep),
    timeline: timeline.map((entry: TimelineEntry) => ({ ...entry, at: iso(entry.at) })),
    webhooks: (await webhooks.of(record.head)).map((webhook) => viewWebhook(record, webhook)),
    task,
  };
}

function viewWait({ name, kind, since, expiresAt, prompt, schema, role }: Wait): TaskDetails["waits"][number] {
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

function viewStep(entry: JournalEntry): TaskDetails["steps"] {
  if (entry.type !== "step" && entry.type !== "step-failed") return [];
  const step = { name: entry.name, attempts: entry.attempts, call: entry.call, endedAt: iso(entry.at) };
  return [
    entry.type === "step"
      ? { ...step, outcome: "succeeded", startedAt: iso(entry.startedAt) }
      : { ...step, outcome: "failed" },
  ];
}
