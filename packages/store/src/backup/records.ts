import { type AgentManifest, TASK_STATES, type TaskStatus } from "@longhaul/protocol";
import { type Head, isTerminal, STATES, type Webhook } from "@longhaul/task";
import semver from "semver";
import { z } from "zod";
import type { OutsideAgent } from "../agents/outside-agent.ts";
import { LISTS } from "../archive/stored-task.ts";
import type { ApiKeyRecord } from "../auth/api-key.ts";
import { isFolder, isStoredName } from "../files/folders.ts";
import { type KeptEvent, MARK_KINDS, type Misfit } from "../outside-events/layout.ts";
import type { Declarations, Schedule } from "../schedules/schedule.ts";
import { bucketOfContext, bucketOfId, isTaskId } from "../tasks/ids.ts";
import type { Progress } from "../webhooks/layout.ts";

// The lines of an export. They name no key and no partition, and hold stored JSON as it is.

export const EXPORT_FORMAT = "longhaul-export";
/** Raise it with the stored format, and whenever an earlier release would drop something that a line holds. */
export const EXPORT_VERSION = 2;

/** Checks the fields that keys, indexes and decisions are made from, and keeps the value whole. */
function stored<Value>(essentials: z.ZodType): z.ZodType<Value> {
  return z.custom<Value>().superRefine((value, check) => {
    for (const { message, path } of essentials.safeParse(value).error?.issues ?? []) {
      check.addIssue({ code: "custom", message, path });
    }
  });
}

/** A sealer parses each record, and one that it cannot would stop its chain. */
function isJsonObject(text: string): boolean {
  try {
    return z.object({}).safeParse(JSON.parse(text)).success;
  } catch {
    return false;
  }
}

const taskId = z.string().refine(isTaskId, "expected a task's id");
const name = z.string().regex(/^[\w-]{1,64}$/);
const count = z.int().min(0);
const chain = count.max(4095);
const owner = z.object({ tenant: z.string(), subject: z.string() });
const folder = z.string().refine(isFolder, "expected a folder of the file store");
const storedName = z.string().refine(isStoredName, "expected a name in the file store");
const entries = z.array(stored<unknown>(z.union([z.object({}), storedName])));

const head = stored<Head>(
  z
    .object({
      id: taskId,
      contextId: z.string(),
      owner,
      agent: name,
      major: count,
      skill: z.string(),
      seed: z.string(),
      state: z.enum(STATES),
      createdAt: count,
      finishedAt: count.optional(),
      deadlineAt: z.number().optional(),
      deletedAt: count.optional(),
      run: z.object({ phase: z.enum(["idle", "queued", "running"]), wake: count, epoch: count, crashes: count }),
      waits: z.array(z.object({ name: z.string(), kind: z.string(), since: count, expiresAt: z.number().optional() })),
      webhooks: z.array(name).optional(),
      children: z.array(z.object({ key: name })).optional(),
      cache: z.object({ key: name, ttlMs: z.number() }).optional(),
    })
    .refine(
      (task) => bucketOfId(task.id) === bucketOfContext(task.owner, task.contextId),
      "its id is not of its context",
    )
    .refine((task) => isTerminal(task.state) === (task.finishedAt !== undefined), "finishedAt does not fit its state"),
);

const taskLine = z.object({
  type: z.literal("task"),
  head,
  status: stored<TaskStatus>(z.object({ state: z.enum(TASK_STATES), timestamp: z.iso.datetime() })),
  /** The end of each list. What comes before `from` is in the `entries` lines just before this one. */
  lists: z.record(z.enum(LISTS), z.object({ from: count, entries })),
  /** Its place in the semaphore of a serial context. */
  turn: z.int().optional(),
  /** What is due on behalf of its parent, its children and its clean-up. */
  chores: z.array(z.string()),
  webhooks: z.array(
    z.object({
      key: name,
      webhook: stored<Webhook>(z.object({ id: z.string(), url: z.string() })),
      progress: stored<Progress>(z.object({ cursor: count, failed: z.object({ at: count }).optional() })),
    }),
  ),
  receipts: z.array(z.object({ key: name, fingerprint: z.string(), expiresAt: count })),
  /** An admin has asked for its deletion. */
  deleting: z.literal(true).optional(),
  /** Whether other work needs it to be in Redis. Version 1 does not say. */
  needed: z.boolean().optional(),
});
export type TaskLine = z.output<typeof taskLine>;

/** A piece of a file. The pieces of one file follow each other, and an empty file has one. */
const fileLine = z.object({
  type: z.literal("file"),
  folder,
  id: storedName,
  size: count,
  from: count,
  bytes: z.base64(),
});
export type FileLine = z.output<typeof fileLine>;

const scheduleRule = z.object({ cron: z.string().optional(), at: z.int().optional(), timeZone: z.string() });
const markPart = z.string().regex(/^[\w.-]*$/);

const eventLine = z.object({
  type: z.literal("outside-event"),
  event: stored<KeptEvent>(
    z.object({
      position: count,
      tenant: z.string(),
      sender: z.string(),
      emittedBy: taskId.optional(),
      id: z.string(),
      type: z.string(),
      key: z.string().optional(),
    }),
  ),
  marks: z.array(z.object({ kind: z.enum(MARK_KINDS), of: markPart, detail: markPart.optional() })),
  misfits: z.array(stored<Misfit>(z.object({ taskId: taskId.optional(), problem: z.string() }))),
});
export type EventLine = z.output<typeof eventLine>;

export const headerSchema = z.object({
  format: z.literal(EXPORT_FORMAT),
  version: z.int().min(1).max(EXPORT_VERSION),
  id: z.uuid(),
  exportedAt: z.iso.datetime(),
});
export type Header = z.output<typeof headerSchema>;

export const lineSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("agent"),
    since: count,
    manifest: stored<AgentManifest>(
      z.object({ name, version: z.string().refine(semver.valid), skills: z.array(z.object({ id: z.string() })) }),
    ),
  }),
  z.object({
    type: z.literal("outside-agent"),
    agent: stored<OutsideAgent>(
      z.object({
        name,
        access: z.object({ url: z.string() }),
        profile: z.object({ skills: z.array(z.object({ id: z.string() })) }),
        health: z.object({ checkAt: z.number() }),
      }),
    ),
  }),
  z.object({
    type: z.literal("schedule"),
    schedule: stored<Schedule>(
      z.object({
        id: z.string(),
        agent: name,
        skill: z.string(),
        owner,
        rule: scheduleRule,
        createdAt: count,
        nextAt: count.optional(),
        waiting: z.array(count),
        runs: z.array(z.object({ at: count })),
      }),
    ),
  }),
  z.object({
    type: z.literal("declarations"),
    declarations: stored<Declarations>(
      z.object({ agent: name, schedules: z.array(z.tuple([z.string(), scheduleRule])), replaced: z.array(z.string()) }),
    ),
  }),
  z.object({ type: z.literal("address"), url: z.string() }),
  z.object({
    type: z.literal("api-key"),
    key: stored<ApiKeyRecord>(z.object({ id: z.string(), hash: z.string(), roles: z.array(z.string()) })),
  }),
  z.object({ type: z.literal("entries"), taskId, list: z.enum(LISTS), from: count, entries: entries.min(1) }),
  taskLine,
  eventLine,
  z.object({
    type: z.literal("context-value"),
    context: z.object({ owner, agent: name, contextId: z.string() }),
    key: z.string(),
    value: z.string(),
  }),
  fileLine,
  z.object({ type: z.literal("folder"), folder, reviewAt: count }),
  z.object({ type: z.literal("link-secret"), secret: z.string().min(1) }),
  /** The lines of a chain follow this one. `end` is where its sealed records end, if it has any. */
  z.object({ type: z.literal("audit-chain"), chain, end: z.object({ seq: count, hash: z.string() }).optional() }),
  z.object({
    type: z.literal("audit-batch"),
    chain,
    id: z.string().regex(/^\d{1,15}-\d{1,15}$/),
    last: count,
    data: z.base64(),
  }),
  /** Records that have yet to be sealed. */
  z.object({ type: z.literal("audit-records"), chain, records: z.array(z.string().refine(isJsonObject)) }),
  /** `lines` counts those between the header and this one. */
  z.object({ type: z.literal("end"), lines: count }),
]);
export type Line = z.output<typeof lineSchema>;

export interface Totals {
  tasks: number;
  unfinished: number;
  files: number;
  agents: number;
  apiKeys: number;
}

export function noTotals(): Totals {
  return { tasks: 0, unfinished: 0, files: 0, agents: 0, apiKeys: 0 };
}

export function addToTotals(totals: Totals, line: Line): void {
  if (line.type === "file" && line.from === 0) totals.files++;
  if (line.type === "agent" || line.type === "outside-agent") totals.agents++;
  if (line.type === "api-key") totals.apiKeys++;
  if (line.type !== "task") return;
  totals.tasks++;
  if (!isTerminal(line.head.state)) totals.unfinished++;
}
