import { copyFileSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { JUDGES, type Violation } from "./check/check.ts";
import { faultsBetween } from "./check/evidence.ts";
import type { Frame, Seen } from "./clients/seen.ts";
import type { FaultRecord } from "./faults/fault.ts";
import { groupBy, spread, tally } from "./figures.ts";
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
  console.log(`  ${tally(tasks.map(({ task }) => task?.code ?? task?.state?.toLowerCase() ?? "unfinished"))}`);
  console.log(`  ${events} events, ${deliveries} webhook deliveries, ${retries} requests sent again`);
  console.log(`  ${steps} steps, begun ${begins.length} times`);
  console.log(
    `  From sent to ended: ${spread(sent.flatMap(({ sentAt, endedAt }) => (endedAt ? endedAt - sentAt : [])))}`,
  );
  console.log(`${faults.length} faults`);
  for (const [kind, { length }] of [...groupBy(faults, (fault) => fault.kind)].sort()) row(kind, length);
  console.log(`Errors in the processes' logs: ${tally(system.services.flatMap(({ log }) => errorsIn(log)))}`);
  console.log("Violations");
  for (const rule of Object.keys(JUDGES)) row(rule, violations.filter((each) => each.rule === rule).length);
  row("No crash or unhandled rejection", crashes.length);

  if (violations.length + crashes.length === 0) return true;
  for (const crash of crashes.slice(0, SHOWN_VIOLATIONS)) console.log(`\n${crash}`);
  const oneOfEach = [...groupBy(violations, ({ rule }) => rule).values()].flatMap((group) => group.slice(0, 1));
  for (const violation of oneOfEach.slice(0, SHOWN_VIOLATIONS)) console.log(`\n${describe(violation, startedAt)}`);
  console.log(`\nAll violations, the ledger and the processes' logs are in ${keep(outcome)}`);
  return false;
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
function describe({ rule, problem, evidence: { seen, deeds, faults } }: Violation, startedAt: number): string {
  const second = (at: number): string => ((at - startedAt) / 1000).toFixed(3).padStart(9);
  const moments = [
    { at: seen.sentAt, text: "sent" },
    ...(seen.cancel?.answeredAt ? [{ at: seen.cancel.answeredAt, text: "canceled" }] : []),
    ...deeds.map(({ at, label: _label, ...deed }) => ({ at, text: JSON.stringify(deed) })),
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
