import { jsonSchema, type Schedule as ScheduleView } from "@longhaul/protocol";
import { isOutage, type Schedule, type ScheduleRun, type Store } from "@longhaul/store";
import type { State } from "@longhaul/task";
import { z } from "zod";
import { isoTime } from "../../iso-time.ts";

const time = z.iso.datetime();

const runSchema = z.object({
  at: time.describe("The time of the tick."),
  until: time.optional().describe("If several ticks in a row were skipped or missed, the last of them."),
  outcome: z.enum(["started", "skipped", "missed", "refused"]),
  manual: z.boolean().describe("An operator asked for it."),
  taskId: z.string().optional(),
  state: z
    .string()
    .optional()
    .describe("The task's, such as `completed`, while the task is kept. A list gives it for the latest task only."),
  reason: z.string().optional().describe("Why the task was refused."),
});

export const scheduleViewSchema = z.object({
  id: z.string(),
  agent: z.string(),
  skill: z.string(),
  declared: z.boolean().describe("The skill declares it, so only a deploy changes it."),
  owner: z.object({ tenant: z.string(), subject: z.string() }),
  cron: z.string().optional(),
  timeZone: z.string().optional(),
  at: time.optional(),
  input: jsonSchema.optional(),
  labels: z.record(z.string(), z.string()).optional(),
  overlap: z.enum(["skip", "queue", "allow"]),
  missed: z.union([z.enum(["skip", "latest"]), z.object({ upTo: z.int() })]),
  paused: z.boolean(),
  createdAt: time,
  nextRunAt: time
    .optional()
    .describe("Absent while it is paused, and when no tick is left. In the past while its agent has no worker."),
  waitingTicks: z.int().describe("How many ticks wait for their turn."),
  lastRun: runSchema.optional(),
  runs: z.array(runSchema).describe("The latest ten, the newest first."),
}) satisfies z.ZodType<ScheduleView>;

/** `states` says for which of its tasks the state is read. */
export async function viewSchedule(
  { tasks }: Pick<Store, "tasks">,
  schedule: Schedule,
  states: "all" | "latest" = "all",
): Promise<ScheduleView> {
  const { id, agent, skill, declared = false, owner, rule, paused = false, createdAt, nextAt, waiting } = schedule;
  const taskIds = schedule.runs.flatMap(({ taskId }) => taskId ?? []).slice(0, states === "all" ? undefined : 1);
  // An operator can pause a schedule while the database is away.
  const heads = await tasks.heads(taskIds).catch((error: unknown) => (isOutage(error) ? [] : Promise.reject(error)));
  const runs = schedule.runs.map((run) => viewRun(run, heads.find((head) => head?.id === run.taskId)?.state));
  return {
    id,
    agent,
    skill,
    declared,
    owner,
    ...rule,
    timeZone: rule.cron === undefined ? undefined : rule.timeZone,
    at: isoTime(rule.at),
    paused,
    createdAt: isoTime(createdAt),
    nextRunAt: paused ? undefined : isoTime(nextAt),
    waitingTicks: waiting.length,
    lastRun: runs[0],
    runs,
  };
}

function viewRun(
  { at, until = at, request, ...run }: ScheduleRun,
  state: State | undefined,
): ScheduleView["runs"][number] {
  return {
    at: isoTime(at),
    until: until === at ? undefined : isoTime(until),
    manual: request !== undefined,
    ...run,
    state,
  };
}
