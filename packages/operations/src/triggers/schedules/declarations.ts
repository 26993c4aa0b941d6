// Which of an agent's builds decides its schedules, and what that means for each schedule. No I/O.
import type { AgentManifest } from "@longhaul/protocol";
import type { Declarations, Schedule } from "@longhaul/store";
import { digest } from "@longhaul/task";
import { stringify } from "safe-stable-stringify";
import semver from "semver";
import { DEFAULT_OWNER } from "../start-task.ts";
import { tickAfter } from "./decisions.ts";

/** How long a new build may be without a worker before the old workers' schedules come back. */
const RESTART_MS = 60_000;
const REMEMBERED_BUILDS = 20;

/** One live worker's copy of an agent. */
export interface Build {
  manifest: AgentManifest;
  startedAt: number;
}

export function declaredBy({ skills }: AgentManifest): Declarations["schedules"] {
  return skills.flatMap(({ id, schedule }): Declarations["schedules"] => (schedule ? [[id, schedule]] : []));
}

export function digestOf(schedules: Declarations["schedules"]): string {
  return digest(stringify(schedules));
}

/** A skill's id may be any text, and a schedule's goes into paths and labels. */
export function declaredId(agent: string, skill: string): string {
  return `${agent}.${/^[\w-]{1,100}$/.test(skill) ? skill : digest(skill)}`;
}

/**
 * The highest version decides, and of its builds the one that came last. An old worker that restarts during a deploy
 * started later than the new ones, so the record remembers which builds have been replaced.
 */
export function adopt(known: Declarations | undefined, live: Build[], now: number): Declarations | undefined {
  const builds = live.map((build) => {
    const schedules = declaredBy(build.manifest);
    const name = digestOf(schedules);
    return { ...build, schedules, name, isReplaced: known?.replaced.includes(name) ?? false };
  });
  const [top] = builds.toSorted(
    (a, b) =>
      semver.rcompare(a.manifest.version, b.manifest.version) ||
      Number(a.isReplaced) - Number(b.isReplaced) ||
      b.startedAt - a.startedAt,
  );
  if (!top || (!known && builds.every(({ schedules }) => schedules.length === 0))) return known;

  const current = known && digestOf(known.schedules);
  if (known && top.name === current)
    return known.absentSince === undefined ? known : { ...known, absentSince: undefined };
  // A rollback starts workers. If none has started, the new build may only be restarting.
  if (known && top.isReplaced && top.startedAt < known.adoptedAt) {
    if (known.absentSince === undefined) return { ...known, absentSince: now };
    if (now < known.absentSince + RESTART_MS) return known;
  }
  const others = new Set([current ?? top.name, ...builds.map(({ name }) => name), ...(known?.replaced ?? [])]);
  const replaced = [...others].filter((name) => name !== top.name).slice(0, REMEMBERED_BUILDS);
  return { agent: top.manifest.name, schedules: top.schedules, adoptedAt: now, replaced };
}

/** The schedule with this id as the declarations have it. It keeps its pause and its runs. */
export function conform(
  id: string,
  known: Schedule | undefined,
  declarations: Declarations | undefined,
  now: number,
): Schedule | undefined {
  if (known?.starting) return known;
  const found = declarations?.schedules.find(([skill]) => declaredId(declarations.agent, skill) === id);
  if (!declarations || !found) return undefined;
  const [skill, { owner: named, ...rule }] = found;
  const owner = { tenant: named?.tenant ?? DEFAULT_OWNER.tenant, subject: named?.subject ?? DEFAULT_OWNER.subject };
  if (!known) {
    const { agent } = declarations;
    return {
      id,
      agent,
      skill,
      owner,
      rule,
      declared: true,
      createdAt: now,
      nextAt: tickAfter(rule, now),
      waiting: [],
      runs: [],
    };
  }
  if (stringify([owner, rule]) === stringify([known.owner, known.rule])) return known;
  // A tick that was due and has not been looked at is still owed, if the new rule has one since then.
  const nextAt = tickAfter(rule, Math.min(now, (known.nextAt ?? Infinity) - 1));
  return { ...known, owner, rule, nextAt };
}
