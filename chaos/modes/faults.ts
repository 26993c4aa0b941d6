import { setTimeout as delay } from "node:timers/promises";
import { HARMFUL_AGENT, withChildren } from "../agent/plan.ts";
import { TRIGGERED_AGENT } from "../agent/triggers.ts";
import { check, type JUDGES } from "../check/check.ts";
import { Crowd } from "../clients/crowd.ts";
import { listAll } from "../clients/inspector.ts";
import { scenarioOf } from "../clients/mix.ts";
import { whenDelivered } from "../clients/receiver.ts";
import type { Seen } from "../clients/seen.ts";
import { faultsOf, Nemesis } from "../faults/nemesis.ts";
import { upgradeSteps } from "../faults/upgrade.ts";
import { Random } from "../random.ts";
import type { Outcome } from "../report.ts";
import type { Patch } from "../system/build.ts";
import { type System, startSystem } from "../system/system.ts";
import { now } from "../time.ts";
import { ArchiveWatch, whenArchived } from "./archive.ts";
import { cancelRunning, park } from "./calm.ts";
import { startLoop } from "./looping.ts";
import type { Common } from "./options.ts";
import { Triggers } from "./triggers.ts";

const COUNTS = { gateway: 2, fanout: 2, worker: 3 };
/** Few enough that tasks queue, and stand in line, when a worker is gone. */
const SLOTS = 24;
const CALLERS = 100;
/** Above the longest that a dead connection goes unnoticed. */
const SETTLING_MS = 8000;

/** The worker for bad tasks. Its limits are low, so that they reach them soon. */
const SUPERVISED_ENV = {
  CHAOS_AGENTS: `${TRIGGERED_AGENT},${HARMFUL_AGENT}`,
  LONGHAUL_BLOCK_LIMIT: "8s",
  NODE_OPTIONS: "--max-old-space-size=256",
};

export interface FaultOptions extends Common {
  tasks: number;
  faults: number;
  only?: string[];
  patch?: Patch;
  /** Starts on the first release, and replaces its processes one by one between a sixth and a third of the tasks. */
  upgrade?: boolean;
  /** Of each worker. */
  slots?: number;
  /** Ends the run with its last fault if this rule is broken by then. It must be one that holds for unfinished tasks too. */
  endsAt?: keyof typeof JUDGES;
}

/** Sends the mix of tasks with faults spread evenly among them, reads everything back, and judges. */
export async function runFaults(options: FaultOptions): Promise<Outcome> {
  const random = new Random(options.seed);
  // A mutant is judged by one rule, and the first release has no triggers, restarts or supervisor.
  const judgesAll = !options.patch && !options.upgrade;
  const supervisedEnv = judgesAll ? SUPERVISED_ENV : undefined;
  const kinds = faultsOf({ ...options, supervisedEnv }, options.only);
  const { slots = SLOTS } = options;
  const env = { LONGHAUL_CONCURRENCY: String(slots), CHAOS_AGENTS: judgesAll ? TRIGGERED_AGENT : "" };
  const system = await startSystem({ ...options, counts: COUNTS, env, supervisedEnv });
  const crowd = await Crowd.of(system, random);
  const nemesis = new Nemesis(system, random.fork("faults"), kinds);
  crowd.isExcused = (): boolean => nemesis.isActive;
  const startedAt = now();
  const triggers = judgesAll ? await Triggers.paused(system, crowd.transport) : undefined;
  // Parked tasks end only after the last fault, so a run that is meant to end there has none.
  const { parked = [], unpark } = options.endsAt ? {} : await park(system, crowd, 2 * slots * COUNTS.worker);

  const tasks: Seen[] = [];
  const hasDatabase = options.database !== "none";
  if (hasDatabase && !options.upgrade) await whenArchived(system, parked);
  const watch = hasDatabase ? await ArchiveWatch.start(system, random.fork("archive"), crowd, tasks) : undefined;
  await triggers?.start(random.fork("triggers"));
  const endLoop = judgesAll ? startLoop(system, crowd) : undefined;
  const upgrades = options.upgrade ? upgradeSteps(system) : [];
  for (let n = 0, struck = 0; n < options.tasks && !crowd.hasGivenUp; n++) {
    for (; struck < ((n + 1) * options.faults) / options.tasks; struck++) await nemesis.strike();
    if (upgrades.length > 0 && n >= (options.tasks / 6) * (2 - upgrades.length / system.services.length)) {
      await nemesis.whenOver();
      await nemesis.strike(upgrades.shift());
    }
    await Promise.all([crowd.whenAtMost(CALLERS - 1), delay(10)]);
    const isFirstRelease = !system.services.every(({ isUpgraded }) => isUpgraded);
    const caller = crowd.caller(scenarioOf(`task-${n}`, random.fork(n), { isFirstRelease }));
    tasks.push(caller.seen);
    crowd.track(caller.run());
    if ((n + 1) % 1000 === 0) console.log(`Sent ${n + 1} tasks, with ${struck} faults.`);
  }
  await nemesis.whenOver();
  const settled = delay(SETTLING_MS);
  const judging = triggers?.judge();
  await watch?.stop();
  const ofOtherAgents = [...(watch?.tasks ?? []), ...nemesis.records.flatMap(({ task }) => task ?? [])];
  const outcomeOf = (all: Seen[], leftInRedis?: number): Outcome => {
    const violations = check(all, system.ledger.read(), nemesis.records);
    const retries = crowd.transport.retries + (watch?.crowd.transport.retries ?? 0);
    return { system, startedAt, tasks: all, faults: nemesis.records, violations, retries, leftInRedis };
  };
  if (options.endsAt) {
    const early = outcomeOf([...tasks, ...ofOtherAgents]);
    const violations = early.violations.filter(({ rule }) => rule === options.endsAt);
    if (violations.length > 0) {
      for (const each of [crowd, watch?.crowd]) each?.giveUp();
      return { ...early, violations };
    }
  }
  unpark?.();
  tasks.push(...parked, ...(endLoop ? [await endLoop()] : []));
  await Promise.all([crowd.whenAtMost(0), watch?.readBack()]);

  // A crowd that has given up on some tasks would read back none.
  const last = crowd.hasGivenUp ? await Crowd.of(system, random) : crowd;
  const ended = tasks.filter(({ endedAt }) => endedAt !== undefined);
  const children = childrenOf(ended, system);
  await settled;
  const canceled = await cancelRunning(system, last, 4 * COUNTS.worker);
  const all = [...tasks, ...children, ...canceled];
  await last.forEach([...ended, ...children, ...canceled], (seen) => last.readBack(seen));
  await whenDelivered(ended);
  const triggered = await judging;
  const judged = [...all, ...ofOtherAgents];
  if (!watch) return { ...outcomeOf(judged), triggered };

  const leftInRedis = await whenArchived(system, judged);
  if (!last.hasGivenUp) await listAll(last, all);
  return { ...outcomeOf(judged, leftInRedis), triggered };
}

/** Only the ledger names the tasks that other tasks have started. */
function childrenOf(parents: Seen[], { ledger }: System): Seen[] {
  const ids = new Map(ledger.read().flatMap((entry) => (entry.did === "start" ? [[entry.label, entry.taskId]] : [])));
  return parents.flatMap(({ plan: parent, sentAt, endedAt }) =>
    withChildren(parent)
      .slice(1)
      .flatMap((plan) => {
        const id = ids.get(plan.label);
        return id === undefined ? [] : { plan, sentAt, endedAt, taskIds: [id], readings: [], errors: [] };
      }),
  );
}
