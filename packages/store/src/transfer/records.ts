import type { AgentManifest } from "@longhaul/agent";
import { isFolder, isStoredName } from "@longhaul/blobs";
import { type Head, isTerminal, STATES, type Webhook } from "@longhaul/lifecycle";
import type { OutsideAgent } from "@longhaul/outside";
import { TASK_STATES, type TaskStatus } from "@longhaul/protocol";
import semver from "semver";
import { z } from "zod";
import type { ApiKeyRecord } from "../api-keys.ts";
import { bucketOfContext, bucketOfId, isTaskId } from "../ids.ts";
import type { ListName } from "../lists.ts";
import type { Progress } from "../webhooks/layout.ts";

// The lines of an export. They name no key and no partition, and hold stored JSON as it is.

export const EXPORT_FORMAT = "longhaul-export";
/** Raise it with the stored format, and whenever an earlier release would drop something that a line holds. */
export const EXPORT_VERSION = 1;

export const LISTS = ["log", "history", "journal", "timeline"] as const satisfies ListName[];

/** Checks the fields that keys, indexes and decisions are made from, and keeps the value whole. */
function stored<Value>(essentials: z.ZodType): z.ZodType<Value> {
  return z.custom<Value>().superRefine((value, check) => {
    for (const { message, path } of essentials.safeParse(value).error?.issues ?? []) {
      check.addIssue({ code: "custom", message, path });
    }
  });
}

const taskId = z.string().refine(isTaskId, "expected a task's id");
const name = z.string().regex(/^[\w-]{1,64}$/);
const count = z.int().min(0);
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
  /** Its place at the gate of a serial context. */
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

export const headerSchema = z.object({
  format: z.literal(EXPORT_FORMAT),
  version: z.literal(EXPORT_VERSION),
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
  z.object({ type: z.literal("address"), url: z.string() }),
  z.object({
    type: z.literal("api-key"),
    key: stored<ApiKeyRecord>(z.object({ id: z.string(), hash: z.string(), roles: z.array(z.string()) })),
  }),
  z.object({ type: z.literal("entries"), taskId, list: z.enum(LISTS), from: count, entries: entries.min(1) }),
  taskLine,
  z.object({
    type: z.literal("context-value"),
    context: z.object({ owner, agent: name, contextId: z.string() }),
    key: z.string(),
    value: z.string(),
  }),
  fileLine,
  z.object({ type: z.literal("folder"), folder, reviewAt: count }),
  z.object({ type: z.literal("link-secret"), secret: z.string().min(1) }),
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
