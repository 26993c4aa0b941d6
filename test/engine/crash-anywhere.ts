import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect } from "vitest";
import { Run } from "../../packages/engine/src/index.ts";
import { claimTask, fireTimers, isTerminal, nextTimer } from "../../packages/lifecycle/src/index.ts";
import { foldArtifacts } from "../../packages/protocol/src/index.ts";
import { Writer } from "../../packages/store/src/index.ts";
import { startRedis } from "../support/index.ts";
import { agentThat, clientOf, log, openTestStore, resultOf } from "./harness.ts";
import { executorOf, programs } from "./programs.ts";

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
 * `crash.at` dies just before it, or just after; there is no queue here, so the takeover needs no wait.
 */
async function play(program, crash) {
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
      ran: (name) => finished.has(name) && ranAgain.push(name),
    });
  }, options);

  async function commit(change, ...rest) {
    const dies = ++commits === crash?.at;
    const result = dies && !crash.after ? undefined : await store.commit(change, ...rest);
    for (const { type, name } of result?.outcome === "applied" ? change.journal : []) {
      if (type === "step" || type === "step-failed") finished.add(name.split("/").at(-1));
    }
    if (!dies) return result;
    run.abandon();
    throw new Error("crash");
  }

  const { id } = await client.start();
  let running;
  for (let record = await store.tasks.read(id); !isTerminal(record.head.state); record = await store.tasks.read(id)) {
    const { head } = record;
    const wait = head.waits.find(({ kind }) => kind === "question" || kind === "approval");
    if (!running && head.run.phase !== "idle") {
      const { version } = await store.update(record, cause, (change) =>
        claimTask(change, { wake: head.run.wake, worker: "w", alone: true }),
      );
      const crashing = { commit, clock: store.clock, tasks: store.tasks, packing: store.packing };
      run = new Run({
        store: crashing,
        agent,
        claimed: version,
        writer: new Writer(),
        workerId: "w",
        log,
        debug: false,
      });
      running = run.run().finally(() => {
        running = undefined;
      });
      continue;
    }
    if (wait?.kind === "question")
      await client.start(`yes to ${wait.name}`, { taskId: id, metadata: { longhaul: { questionId: wait.name } } });
    else if (wait) await client.operator.resume(id, { waitId: wait.name, note: `ok ${wait.name}` });
    else if (nextTimer(head) <= store.clock.now()) await store.update(record, cause, fireTimers);
    else {
      await delay(2);
      continue;
    }
    run.notify();
  }
  await running;
  const flags = (await client.operator.details(id)).timeline.filter(({ type }) => type === "steps-unreached");
  return { task: await client.get(id), events: await client.events(id), commits, ranAgain, traces, flags };
}

/** An artifact that only withdrawn attempts wrote to is left empty, if they got as far as a commit. */
function outputOf(artifacts = []) {
  return Object.fromEntries(
    artifacts.filter(({ parts }) => parts[0].text !== "").map(({ name, parts }) => [name, parts]),
  );
}

function checkAlone({ task, events, ranAgain, traces, flags }) {
  expect(task.status.state).toBe("TASK_STATE_COMPLETED");
  expect(ranAgain).toEqual([]);
  // The code is the same in every run, so nothing may look renamed.
  expect(flags).toEqual([]);
  expect(foldArtifacts(events.flatMap(({ artifactUpdate }) => artifactUpdate ?? []))).toEqual(task.artifacts);
  const reports = events.flatMap(({ statusUpdate }) =>
    statusUpdate?.metadata?.longhaul.progress ? statusUpdate.status.message.parts[0].text : [],
  );
  expect(reports).toEqual([...new Set(reports)]);
  // Each replay sees what the runs before it saw, in the same order, with the same time and chance.
  for (const trace of traces) expect(traces.at(-1).slice(0, trace.length)).toEqual(trace);
}

/** Plays each of a number of random programs once calmly, then once for each place at which its worker can die. */
export async function crashAnywhere({ seed, numRuns }) {
  let crashes = 0;
  await fc.assert(
    fc.asyncProperty(programs, async (program) => {
      const calm = await play(program);
      checkAlone(calm);
      const points = Array.from({ length: calm.commits * 2 }, (_, index) => ({
        at: (index >> 1) + 1,
        after: index % 2 === 1,
      }));
      for (const crashed of await Promise.all(points.map((crash) => play(program, crash)))) {
        checkAlone(crashed);
        expect(resultOf(crashed.task)).toEqual(resultOf(calm.task));
        expect(outputOf(crashed.task.artifacts)).toEqual(outputOf(calm.task.artifacts));
      }
      crashes += points.length;
    }),
    { seed, numRuns, endOnFailure: true },
  );
  expect(crashes).toBeGreaterThan(numRuns * 4);
}
