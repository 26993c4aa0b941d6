import { copyFileSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isBad } from "./agent/plan.ts";
import { JUDGES, type Violation } from "./check/check.ts";
import { endOf, faultsBetween } from "./check/evidence.ts";
import { passesAndReplays } from "./check/past.ts";
import type { Frame, Seen } from "./clients/seen.ts";
import type { FaultRecord } from "./faults/fault.ts";
import { POINT_FAULTS } from "./faults/points.ts";
import { groupBy, spread, tally } from "./figures.ts";
import type { TriggerVerdict } from "./modes/triggers.ts";
import type { System } from "./system/system.ts";
import { now } from "./time.ts";

const SHOWN_VIOLATIONS = 3;
const SHOWN_LINES = 40;
/** The commands only log it, but it would end a program that embeds Longhaul. */
const UNHANDLED = /^.*nothing awaited it.*$/gm;

export interface Outcome {
  system: System;
  startedAt: number;
  tasks: Seen[];
  faults: FaultRecord[];
  violations: Violation[];
  /** How often a caller had to send a request again. */
  retries: number;
  /** How many tasks never moved to the database. Undefined if the run has none. */
  leftInRedis?: number;
  /** Undefined if the run has no schedules and events. */
  triggered?: TriggerVerdict;
}

/** Prints what happened, and the evidence for what went wrong. True if nothing did. */
export function report(outcome: Outcome): boolean {
  const { system, startedAt, tasks, faults, violations, retries } = outcome;
  const begins = system.ledger.read().filter((entry) => entry.did === "begin");
  const steps = new Set(begins.map(({ label, step }) => `${label} ${step}`)).size;
  const events = tasks.reduce((sum, { log = [] }) => sum + log.length, 0);
  const deliveries = tasks.reduce((sum, seen) => sum + (seen.deliveries?.length ?? 0), 0);
  const sent = tasks.filter(({ plan }) => /^task-\d+$/.test(plan.label));
  const crashes = system.services.flatMap(({ crashes, log }) => [...crashes, ...(log.match(UNHANDLED) ?? [])]);

  console.log(`\n${tasks.length} tasks, with children and probes, in ${((now() - startedAt) / 1000).toFixed(0)} s`);
  console.log(`  ${tally(tasks.map(endOf).map((end) => end?.code ?? end?.state?.toLowerCase() ?? "unfinished"))}`);
  console.log(`  ${events} events, ${deliveries} webhook deliveries, ${retries} requests sent again`);
  console.log(`  Through doors: ${tally(tasks.flatMap(({ shown }) => shown?.door ?? []))}`);
  console.log(`  ${steps} steps, begun ${begins.length} times`);
  console.log(
    `  From sent to ended: ${spread(sent.flatMap(({ sentAt, endedAt }) => (endedAt ? endedAt - sentAt : [])))}`,
  );
  reportLoopAndBadTasks(outcome);
  const { ticks, outsideEvents } = outcome.triggered ?? {};
  const ofTriggers = [ticks, outsideEvents].flatMap((verdict) => verdict?.problems ?? []);
  if (ticks && outsideEvents)
    console.log(`  ${ticks.count} ticks of schedules, and ${outsideEvents.count} outside events`);
  const hasMoved = reportMoves(outcome);
  console.log(`${faults.length} faults`);
  for (const [kind, { length }] of [...groupBy(faults, (fault) => fault.kind)].sort()) row(kind, length);
  console.log(`Errors in the processes' logs: ${tally(system.services.flatMap(({ log }) => errorsIn(log)))}`);
  console.log("Violations");
  for (const rule of Object.keys(JUDGES)) row(rule, violations.filter((each) => each.rule === rule).length);
  if (ticks) row("One task for each tick", ticks.problems.length);
  if (outsideEvents) row("Each outside event once, and in order", outsideEvents.problems.length);
  row("No crash or unhandled rejection", crashes.length);

  if (violations.length + crashes.length + ofTriggers.length === 0 && hasMoved) return true;
  for (const crash of crashes.slice(0, SHOWN_VIOLATIONS)) console.log(`\n${crash}`);
  for (const problem of ofTriggers.slice(0, SHOWN_VIOLATIONS)) console.log(`\n${problem}`);
  const oneOfEach = [...groupBy(violations, ({ rule }) => rule).values()].flatMap((group) => group.slice(0, 1));
  for (const violation of oneOfEach.slice(0, SHOWN_VIOLATIONS)) console.log(`\n${describe(violation, startedAt)}`);
  console.log(`\nAll violations, the ledger and the processes' logs are in ${keep(outcome)}`);
  return false;
}

function reportLoopAndBadTasks({ system, tasks }: Outcome): void {
  const loop = tasks.find(({ bytesInRedis }) => bytesInRedis !== undefined);
  if (!loop) return;
  const deeds = system.ledger
    .read()
    .flatMap((entry) => ("label" in entry && entry.label === loop.plan.label ? entry : []));
  const { passes, replays } = passesAndReplays(deeds);
  console.log(`  The task that loops: ${passes} passes, ${replays} replays, ${loop.bytesInRedis} bytes in Redis`);
  const bad = tasks.filter(({ plan }) => isBad(plan));
  console.log(`  Bad tasks ended after: ${spread(bad.map(({ sentAt, endedAt = Infinity }) => endedAt - sentAt))}`);
}

/** False if a run with a database has left tasks in Redis, or has tested no hand-over or no restore. */
function reportMoves({ system, faults, leftInRedis }: Outcome): boolean {
  if (leftInRedis === undefined) return true;
  const entries = system.ledger.read();
  const [archived = 0, restored = 0] = ["archive", "restore"].map(
    (did) => new Set(entries.flatMap((entry) => (entry.did === did && "taskId" in entry ? entry.taskId : []))).size,
  );
  const atPoints = faults.filter(({ kind }) => Object.hasOwn(POINT_FAULTS, kind));
  console.log(`  ${archived} tasks archived, ${restored} restored, ${leftInRedis} left in Redis`);
  console.log(
    `  ${atPoints.filter(({ hit }) => hit).length} of ${atPoints.length} faults at a point found a task there`,
  );
  if (archived === 0 || restored === 0) console.log("  A run with a database must archive and restore tasks.");
  return archived > 0 && restored > 0 && leftInRedis === 0;
}

/** Shown, and not judged. */
function errorsIn(log: string): string[] {
  return (log.match(/^\{"level":"(error|fatal)".*\}$/gm) ?? []).map((line) => {
    const { msg, err } = JSON.parse(line);
    return `× ${msg}${err ? ` (${String(err.message).slice(0, 80)})` : ""}`;
  });
}

function row(name: string, count: number): void {
  console.log(`  ${name.padEnd(42)}${String(count).padStart(5)}`);
}

function describeFrame({ id, state, update }: Frame): string {
  return `${id}:${update ? `${update.artifactId}${update.append ? "+=" : "="}${JSON.stringify(update.text)}` : state}`;
}

/** The task's story: its events, and its lines of the ledger among the faults of that time. */
function describe({ rule, problem, evidence: { seen, deeds, moves, faults } }: Violation, startedAt: number): string {
  const second = (at: number): string => ((at - startedAt) / 1000).toFixed(3).padStart(9);
  const moments = [
    { at: seen.sentAt, text: "sent" },
    ...(seen.cancel?.answeredAt ? [{ at: seen.cancel.answeredAt, text: "canceled" }] : []),
    ...deeds.map(({ at, label: _label, ...deed }) => ({ at, text: JSON.stringify(deed) })),
    ...moves.map(({ at, taskId: _taskId, ...move }) => ({ at, text: JSON.stringify(move) })),
    ...faultsBetween(faults, seen.sentAt, seen.endedAt ?? Infinity).map(({ from, to, kind, target, hit = "" }) => ({
      at: from,
      text: `FAULT ${kind} on ${target} until ${second(to).trim()} ${hit}`,
    })),
  ].sort((a, b) => a.at - b.at);
  return [
    `${rule}: ${seen.plan.label} (${seen.taskIds[0]})`,
    `  ${problem}`,
    `  Plan: ${JSON.stringify(seen.plan.acts)}`,
    `  Events: ${(seen.log ?? seen.readings[0]?.frames ?? []).map(describeFrame).join(" ")}`,
    ...moments.slice(0, SHOWN_LINES).map(({ at, text }) => `  ${second(at)} ${text}`),
  ].join("\n");
}

function keep({ system, startedAt, faults, violations }: Outcome): string {
  const dir = mkdtempSync(join(tmpdir(), "longhaul-chaos-"));
  const lines = (items: object[]): string => items.map((item) => `${JSON.stringify(item)}\n`).join("");
  writeFileSync(join(dir, "violations.txt"), violations.map((each) => describe(each, startedAt)).join("\n\n"));
  writeFileSync(join(dir, "seen.jsonl"), lines([...new Set(violations.map(({ evidence }) => evidence.seen))]));
  writeFileSync(join(dir, "faults.jsonl"), lines(faults));
  // The ledger, and the sentinels' logs.
  for (const name of readdirSync(system.dir).filter((file) => /\.(jsonl|log)$/.test(file))) {
    copyFileSync(join(system.dir, name), join(dir, name));
  }
  for (const { name, log } of system.services) writeFileSync(join(dir, `${name}.log`), log);
  return dir;
}
