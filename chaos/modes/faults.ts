import { setTimeout as delay } from "node:timers/promises";
import { withChildren } from "../agent/plan.ts";
import { check } from "../check/check.ts";
import { Crowd } from "../clients/crowd.ts";
import { errandOf } from "../clients/mix.ts";
import { whenDelivered } from "../clients/receiver.ts";
import type { Seen } from "../clients/seen.ts";
import { faultsOf, Nemesis } from "../faults/nemesis.ts";
import { Random } from "../random.ts";
import type { Outcome } from "../report.ts";
import type { Patch } from "../system/build.ts";
import { type System, startSystem } from "../system/system.ts";
import { now } from "../time.ts";
import { cancelRunning, park } from "./calm.ts";
import type { Common } from "./options.ts";

const COUNTS = { gateway: 2, fanout: 2, worker: 3 };
/** Few enough that tasks queue, and stand in line, when a worker is gone. */
const SLOTS = 24;
const CALLERS = 100;
/** Above the longest that a dead connection goes unnoticed. */
const SETTLING_MS = 8000;

export interface FaultOptions extends Common {
  tasks: number;
  faults: number;
  only?: string[];
  patch?: Patch;
}

/** Sends the mix of tasks with faults spread evenly among them, reads everything back, and judges. */
export async function runFaults(options: FaultOptions): Promise<Outcome> {
  const kinds = faultsOf(options.topology, options.only);
  const random = new Random(options.seed);
  const system = await startSystem({ ...options, counts: COUNTS, env: { LONGHAUL_CONCURRENCY: String(SLOTS) } });
  const crowd = await Crowd.of(system, random);
  const nemesis = new Nemesis(system, random.fork("faults"), kinds);
  crowd.isExcused = (): boolean => nemesis.isActive;
  const startedAt = now();
  const unpark = await park(system, crowd, 2 * SLOTS * COUNTS.worker);

  const tasks: Seen[] = [];
  for (let n = 0, struck = 0; n < options.tasks && !crowd.hasGivenUp; n++) {
    for (; struck < ((n + 1) * options.faults) / options.tasks; struck++) await nemesis.strike();
    await Promise.all([crowd.whenAtMost(CALLERS - 1), delay(10)]);
    const caller = crowd.caller(errandOf(`task-${n}`, random.fork(n)));
    tasks.push(caller.seen);
    crowd.track(caller.run());
    if ((n + 1) % 1000 === 0) console.log(`Sent ${n + 1} tasks, with ${struck} faults.`);
  }
  await nemesis.whenOver();
  const settled = delay(SETTLING_MS);
  tasks.push(...unpark());
  await crowd.whenAtMost(0);

  // A crowd that has given up on some tasks would read back none.
  const last = crowd.hasGivenUp ? await Crowd.of(system, random) : crowd;
  const ended = tasks.filter(({ endedAt }) => endedAt !== undefined);
  const children = childrenOf(ended, system);
  await settled;
  const canceled = await cancelRunning(system, last, 4 * COUNTS.worker);
  for (const seen of [...ended, ...children, ...canceled]) {
    await last.whenAtMost(20);
    last.track(last.readBack(seen));
  }
  await last.whenAtMost(0);
  await whenDelivered(ended);

  const all = [...tasks, ...children, ...canceled];
  const violations = check(all, system.ledger.read(), nemesis.records);
  const retries = crowd.transport.retries;
  return { system, startedAt, tasks: all, faults: nemesis.records, violations, retries };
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
