import type { NewSchedule } from "@longhaul/client";
import type { Schedule, ScheduleRun } from "@longhaul/protocol";
import { EXIT } from "../outcome.ts";
import { readData } from "../remote/content.ts";
import { type GatewayFlags, openGateway } from "../remote/gateway.ts";
import { type ListFlags, readRows } from "../remote/pages.ts";
import { columns, oneLine, printJson, printLines, printNote, printTable } from "../terminal.ts";

type CreateFlags = GatewayFlags &
  Pick<NewSchedule, "skill" | "cron" | "timeZone" | "at" | "overlap"> &
  Partial<Record<"data" | "missed" | "subject" | "tenant" | "idempotencyKey", string>> & { label?: string[] };

export async function list(flags: ListFlags & { subject?: string }): Promise<number> {
  const rowsOf = (page: { schedules: Schedule[]; nextPageToken: string }): Schedule[] => page.schedules;
  const schedules = await readRows("/admin/schedules", flags, { subject: flags.subject }, rowsOf);
  const rows = schedules.map((schedule) => {
    const { id, agent, skill, lastRun } = schedule;
    return [
      id,
      `${agent}/${skill}`,
      describeTiming(schedule),
      describeNext(schedule),
      lastRun ? `${lastRun.at} ${describeOutcome(lastRun)}` : "none",
    ];
  });
  if (flags.json) printJson(schedules);
  else printTable(["ID", "SKILL", "WHEN", "NEXT RUN", "LAST RUN"], rows, "No schedule matches.");
  return EXIT.done;
}

export async function show(id: string, flags: GatewayFlags): Promise<number> {
  const schedule = await openGateway(flags).schedules.get(id.trim());
  if (flags.json) printJson(schedule);
  else printLines(describe(schedule));
  return EXIT.done;
}

export async function create(agent: string, words: string[], flags: CreateFlags): Promise<number> {
  const { skill, cron, timeZone, at, overlap, subject, tenant, idempotencyKey } = flags;
  if (words.length > 0 && flags.data !== undefined)
    throw new Error("Give the input in one way: as text, or with --data.");
  if (tenant !== undefined && subject === undefined) throw new Error("--tenant goes with --subject.");
  const request: NewSchedule = {
    ...{ agent, skill, cron, timeZone, at, overlap },
    input: words.length > 0 ? words.join(" ") : await readData(flags.data),
    missed: readMissed(flags.missed),
    owner: subject === undefined ? undefined : { tenant, subject },
    labels: flags.label && Object.fromEntries(flags.label.map(readLabel)),
  };
  const schedule = await openGateway(flags).schedules.create(request, { idempotencyKey });
  if (flags.json) printJson(schedule);
  else printLines([oneLine(schedule.id)]);
  printNote(`Next run: ${describeNext(schedule)}`);
  return EXIT.done;
}

export async function act(
  action: "pause" | "resume" | "run" | "delete",
  id: string,
  flags: GatewayFlags,
): Promise<number> {
  const schedule: Schedule & { taskId?: string } = await openGateway(flags).schedules[action](id.trim());
  const done = { pause: "is paused", resume: `goes on. Next run: ${describeNext(schedule)}`, delete: "is deleted" };
  if (flags.json) printJson(schedule);
  else printLines([oneLine(action === "run" ? (schedule.taskId ?? "") : `${schedule.id} ${done[action]}.`)]);
  return EXIT.done;
}

function readMissed(typed: string | undefined): NewSchedule["missed"] {
  if (typed === undefined || typed === "skip" || typed === "latest") return typed;
  if (/^\d+$/.test(typed)) return { upTo: Number(typed) };
  throw new Error(`--missed must be skip, latest, or the most ticks to run, not ${JSON.stringify(typed)}.`);
}

function readLabel(typed: string): [name: string, value: string] {
  const colon = typed.indexOf(":");
  if (colon < 0) throw new Error(`--label takes NAME:VALUE, not ${JSON.stringify(typed)}.`);
  return [typed.slice(0, colon), typed.slice(colon + 1)];
}

function describe(schedule: Schedule): string[] {
  const { id, agent, skill, declared, owner, input, overlap, missed, waitingTicks, runs } = schedule;
  const facts = columns([
    ["Schedule", declared ? `${id} (declared by its skill)` : id],
    ["Skill", `${agent}/${skill}`],
    ["Owner", `${owner.subject} in ${owner.tenant}`],
    ["When", describeTiming(schedule)],
    ["Input", JSON.stringify(input) ?? "none"],
    ["Overlap", waitingTicks > 0 ? `${overlap}, with ${waitingTicks} waiting` : overlap],
    ["Missed", typeof missed === "string" ? missed : `up to ${missed.upTo}`],
    ["Next run", describeNext(schedule)],
  ]);
  const rows = runs.map((run) => [
    run.until ? `${run.at} to ${run.until}` : run.at,
    describeOutcome(run),
    run.taskId ?? run.reason ?? "",
  ]);
  return runs.length > 0 ? [...facts, "", ...columns(rows)] : facts;
}

const describeTiming = ({ cron, timeZone, at }: Schedule): string =>
  cron === undefined ? `once, at ${at}` : `${cron} (${timeZone})`;

const describeNext = ({ paused, nextRunAt = "none" }: Schedule): string => (paused ? "paused" : nextRunAt);

const describeOutcome = ({ outcome, state = outcome, manual }: ScheduleRun): string =>
  manual ? `${state} (manual)` : state;
