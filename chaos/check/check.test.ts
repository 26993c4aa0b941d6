import { expect, test } from "vitest";
import { check } from "./check.ts";

const status = (id, state) => ({ id, state, digest: state });
const chunk = (id, text, append = true) => ({ id, digest: text, update: { artifactId: "output", text, append } });

/** A task whose first worker died in its step, and whose second finished it. */
function sound() {
  const log = [
    status(1, "SUBMITTED"),
    status(2, "WORKING"),
    chunk(3, "0.0@a ", false),
    chunk(4, "", false),
    chunk(5, "0.0@b "),
    chunk(6, "0.1@b "),
    { id: 7, digest: "result", update: { artifactId: "result", text: "[]", append: false } },
    status(8, "COMPLETED"),
  ];
  const seen = {
    plan: { label: "t", acts: [{ do: "step", chunks: 2, pauseMs: 0 }] },
    sentAt: 0,
    taskIds: ["id", "id"],
    readings: [{ reader: "caller", frames: [...log] }],
    deliveries: [...log.slice(0, 3), ...log.slice(2)],
    errors: [],
    log,
    task: { ...status(8, "COMPLETED"), artifacts: { output: "0.0@b 0.1@b ", result: "[]" } },
  };
  const ledger = [
    { did: "start", run: "a", taskId: "id" },
    { did: "begin", run: "a", step: 0, execution: "x", key: "k" },
    { did: "start", run: "b", taskId: "id" },
    { did: "begin", run: "b", step: 0, execution: "y", key: "k" },
    { did: "finish", run: "b", step: 0, execution: "y" },
    { did: "get", run: "b", step: 0, execution: "y" },
    { did: "stop", run: "b" },
  ].map((deed, at) => ({ ...deed, label: "t", pid: 1, at }));
  const add = (deed, at = 10 + ledger.length) => ledger.push({ label: "t", pid: 1, at, ...deed });
  return { seen, frames: seen.readings[0].frames, ledger, add, faults: [] };
}

function rulesBrokenBy(spoil) {
  const story = sound();
  spoil(story);
  return check([story.seen], story.ledger, story.faults).map(({ rule }) => Number.parseInt(rule, 10));
}

const staleStart = ({ add }) => add({ did: "begin", run: "a", step: 0, execution: "z", key: "k" });
const park = ({ seen, ledger, add }, census) => {
  seen.isParked = true;
  add({ did: "stop", run: "a" });
  ledger.push({ did: "census", pid: 1, at: 99, holds: [], timers: 9, ...census });
};

const loop = ({ seen, add }, { replays = 10, bytesInRedis = 1e5 } = {}) => {
  Object.assign(seen, { bytesInRedis, plan: { label: "t", acts: [{ do: "loop", from: 0 }] } });
  for (let step = 1; step < 100; step++) add({ did: "get", run: "b", step, execution: "x" });
  for (let run = 0; run < replays; run++) add({ did: "start", run: `${run}`, taskId: "id" });
};

test("a task that loops with few replays and little in Redis keeps promise 10", () => {
  expect(rulesBrokenBy(loop)).not.toContain(10);
});

test("a takeover, a repeated webhook, a waiting task and a step begun on waking up are no violations", () => {
  const wakeUp = (story) => {
    story.faults.push({ kind: "freeze-worker", from: 1, to: 9 });
    staleStart(story);
    park(story);
  };
  expect(rulesBrokenBy(wakeUp)).toEqual([]);
});

test.each([
  [1, "a task that never ends", ({ seen }) => Object.assign(seen, { readings: [], log: [], task: undefined })],
  [1, "an end that nobody asked for", ({ frames }) => frames.splice(7, 1, status(8, "CANCELED"))],
  [2, "a gap", ({ frames }) => frames.splice(1, 1)],
  [2, "an event that another reader got differently", ({ frames }) => frames.splice(1, 1, status(2, "SUBMITTED"))],
  [2, "an event after the terminal one", ({ seen }) => seen.task.id++],
  [2, "a webhook that misses the end", ({ seen }) => seen.deliveries.pop()],
  [3, "a write of a replaced run", ({ seen }) => seen.log.splice(5, 1, chunk(6, "0.1@a "))],
  [
    3,
    "a result of a replaced run",
    ({ add }) => ["finish", "get"].map((did) => add({ did, run: "a", step: 1, execution: "z" })),
  ],
  [4, "a finished step that runs again", staleStart],
  [4, "a second result", ({ add }) => add({ did: "get", run: "b", step: 0, execution: "x" })],
  [4, "a changed idempotency key", ({ ledger }) => Object.assign(ledger[3], { key: "other" })],
  [5, "text that was not withdrawn", ({ frames }) => frames.splice(3, 1, chunk(4, ""))],
  [5, "text that is missing everywhere", ({ seen }) => seen.plan.acts[0].chunks++],
  [6, "a run that goes on waiting", (story) => park(story, { at: 5.5 })],
  [6, "waiting tasks in memory", (story) => park(story, { holds: [..."tuvwxyz"] })],
  [6, "a timer for each waiting task", (story) => park(story, { timers: 50 })],
  [7, "a second task", ({ add }) => add({ did: "start", run: "c", taskId: "other" })],
  [7, "an answer that was used twice", ({ seen }) => Object.assign(seen.task.artifacts, { result: "[a, a]" })],
  [8, "a canceled task that completes", ({ seen }) => (seen.cancel = { answeredAt: 5, state: "CANCELED" })],
  [
    8,
    "a cancel that is heard late",
    ({ seen, add }) => {
      seen.task.state = "CANCELED";
      seen.cancel = { answeredAt: 5, state: "CANCELED", whileCalm: true };
      add({ did: "stop", run: "b" }, 1100);
    },
  ],
  [
    9,
    "a decision on another prompt",
    ({ add }) => add({ did: "approved", run: "b", prompt: "t#1", note: "approval of t#1@first" }),
  ],
  [10, "a replay at each wake-up", (story) => loop(story, { replays: 100 })],
  [10, "old events that stay in Redis", (story) => loop(story, { bytesInRedis: 2e6 })],
  [12, "a bad task that does not fail", ({ seen }) => seen.plan.acts.push({ do: "harm", how: "hanging" })],
  [
    12,
    "a task that fails beside a bad one",
    ({ frames, faults }) => {
      frames.splice(7, 1, { ...status(8, "FAILED"), code: "worker_crashed" });
      faults.push({ kind: "hogging-task", from: 1, to: 9, task: {} });
    },
  ],
  [11, "a task that is not found", ({ seen }) => seen.errors.push("Error: -32001: There is no task id.")],
  [11, "a log that has shrunk", ({ seen }) => seen.readings.push({ frames: [status(2, "WORKING")], reached: 3 })],
  [11, "a wrong total", ({ seen }) => (seen.totals = [{ got: 8, due: 7 }])],
  [11, "a task that is not listed", ({ seen }) => (seen.timesListed = 0)],
  [11, "a task that is listed twice", ({ seen }) => (seen.timesListed = 2)],
  [11, "a task that stays in Redis", ({ seen }) => (seen.staysInRedis = true)],
])("promise %i is broken by %s", (promise, _name, spoil) => {
  expect(rulesBrokenBy(spoil)).toContain(promise);
});
