import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect } from "vitest";
import { startRedis } from "../support/index.ts";
import { claimTask, createRunHost, fireTimers, isTerminal, nextTimer, Run } from "../support/source/engine.ts";
import { foldArtifacts } from "../support/source/protocol.ts";
import { agentThat, clientOf, log, openTestStore, resultOf } from "./harness.ts";
import { executorOf } from "./programs.ts";

const store = await openTestStore(await startRedis());
const client = clientOf(store);
const options = { retry: { initialDelay: 1 } };
await store.registry.announce({
  id: "w",
  manifests: [agentThat(() => {}, options).manifest],
  slots: 64,
  startedAt: 0,
  leaseMs: 1e9,
});
const cause = { actor: { type: "worker", id: "w" }, operation: "test" };

/**
 * Takes a program to its end, in the roles of worker, clock, caller and operator. The run that makes commit number
 * `crash.at` dies just before it or just after, or is asked to hand over; there is no queue here, so the takeover needs
 * no wait. With `crash.suspends`, a wait is answered only once the run has ended, unless a step keeps it going.
 */
async function play(program, crash) {
  const effects = new Map();
  const finished = new Set();
  const ranAgain = [];
  const traces = [];
  let commits = 0;
  let run;

  const agent = agentThat((ctx) => {
    const trace = [];
    traces.push(trace);
    return executorOf(program, ctx, {
      got: (name) => void (ctx.signal.aborted || trace.push(name)),
      ran(name, argument) {
        if (finished.has(name)) ranAgain.push(name);
        effects.set(name, (effects.get(name) ?? new Set()).add(argument));
      },
      ranLoser: (race) => finished.has(race) && ranAgain.push(`the loser of ${race}`),
      hasRun: (name) => effects.has(name),
    });
  }, options);

  async function commit(host, change, ...rest) {
    const strikes = ++commits === crash?.at;
    if (strikes && crash.how === "hand-over") {
      const stopping = run;
      stopping.yield();
      setTimeout(() => stopping.handOver(), 50);
    }
    const dies = strikes && crash.how !== "hand-over";
    const result = dies && crash.how === "before" ? undefined : await host.commit(change, ...rest);
    for (const { type, name } of result ? change.journal : []) {
      if (["step", "step-failed", "race"].includes(type)) finished.add(name.split("/").at(-1));
    }
    if (!dies) return result;
    run.abandon();
    throw new Error("crash");
  }

  const { id } = await client.start();
  let running;
  for (let record = await store.tasks.get(id); !isTerminal(record.head.state); record = await store.tasks.get(id)) {
    const { head } = record;
    const wait = head.waits.find(
      ({ kind, name, since }) =>
        (kind === "question" || kind === "approval") &&
        !(crash?.suspends && running && store.clock.now() - since < 300) &&
        [/after (.*)/.exec(name)?.[1]].every((step) => step === undefined || effects.has(step)),
    );
    if (!running && head.run.phase !== "idle") {
      const { version } = await store.tasks.update(record, cause, (change) =>
        claimTask(change, { wake: head.run.wake, worker: "w" }),
      );
      const host = createRunHost({ store, agent, head: version.head, log });
      const crashing = { ...host, commit: (...request) => commit(host, ...request) };
      run = new Run({ host: crashing, agent, claimed: version, workerId: "w", log, debug: false });
      running = run.run().finally(() => {
        running = undefined;
      });
      continue;
    }
    if (wait?.kind === "question")
      await client.start(`yes to ${wait.name}`, { taskId: id, metadata: { longhaul: { questionId: wait.name } } });
    else if (wait) await client.operator.resume(id, { waitId: wait.name, note: `ok ${wait.name}` });
    else if (nextTimer(head) <= store.clock.now()) await store.tasks.update(record, cause, fireTimers);
    else {
      if (Date.now() - Date.parse(record.status.timestamp) > 20_000 && head.run.phase === "idle")
        throw new Error(`The task is stuck, waiting for ${head.waits.map(({ name }) => name)}.`);
      await delay(2);
      continue;
    }
    run.notify();
  }
  await running;
  // A race's loser never ends, on purpose, which a run that is slow enough is warned of.
  const flags = (await client.operator.details(id)).timeline.filter(
    ({ type, code }) => type === "steps-unreached" || (type === "warning" && code !== "abort_ignored"),
  );
  return { task: await client.get(id), events: await client.events(id), commits, effects, ranAgain, traces, flags };
}

/** An artifact that only withdrawn attempts wrote to is left empty, if they got as far as a commit. */
function outputOf(artifacts = []) {
  return Object.fromEntries(
    artifacts.filter(({ parts }) => parts[0].text !== "").map(({ name, parts }) => [name, parts]),
  );
}

function checkAlone({ task, events, effects, ranAgain, traces, flags }, keepsOrder) {
  expect(task.status.state).toBe("TASK_STATE_COMPLETED");
  expect(ranAgain).toEqual([]);
  // A step that was cut off runs again, but never with other values.
  for (const [name, argumentsSeen] of effects) expect(argumentsSeen.size, name).toBe(1);
  // The code is the same in every run, so nothing may look renamed.
  expect(flags).toEqual([]);
  expect(foldArtifacts(events.flatMap(({ artifactUpdate }) => artifactUpdate ?? []))).toEqual(task.artifacts);
  const reports = events.flatMap(({ statusUpdate }) =>
    statusUpdate?.metadata?.longhaul.progress ? statusUpdate.status.message.parts[0].text : [],
  );
  expect(reports).toEqual([...new Set(reports)]);
  // Each replay sees what the runs before it saw, in the same order, with the same time and chance.
  for (const trace of keepsOrder ? traces : []) expect(traces.at(-1).slice(0, trace.length)).toEqual(trace);
}

/** Plays each of a number of random programs once calmly, then once for each place at which its run can end. */
export async function crashAnywhere(programs, { seed, numRuns, keepsOrder }) {
  let crashes = 0;
  await fc.assert(
    fc.asyncProperty(programs, async (program) => {
      const calm = await play(program);
      checkAlone(calm, keepsOrder);
      const points = Array.from({ length: calm.commits }, (_, index) => index + 1).flatMap((at) =>
        ["before", "after", "hand-over"].map((how) => ({ at, how, suspends: at % 2 === 0 })),
      );
      points.push({ suspends: true });
      for (const crashed of await Promise.all(points.map((crash) => play(program, crash)))) {
        checkAlone(crashed, keepsOrder);
        expect([...crashed.effects.keys()].sort()).toEqual([...calm.effects.keys()].sort());
        expect(resultOf(crashed.task)).toEqual(resultOf(calm.task));
        expect(outputOf(crashed.task.artifacts)).toEqual(outputOf(calm.task.artifacts));
      }
      crashes += points.length;
    }),
    { seed, numRuns, endOnFailure: true },
  );
  expect(crashes).toBeGreaterThan(numRuns * 4);
}
