import { Redis } from "ioredis";
import { expect, test, vi } from "vitest";
import { Change, claimTask, holdBack } from "../../packages/lifecycle/src/index.ts";
import { Queues } from "../../packages/store/src/queues.ts";
import { defer, eventually, startRedis } from "../support/index.ts";
import { failureOf, resultOf, serve } from "./harness.ts";

const redis = await startRedis();
const cause = { actor: { type: "worker", id: "w" }, operation: "test" };

/** Lets someone else change the task just before a worker's first commit to it. */
function beforeFirstCommit(store, interfere) {
  const commit = store.commit.bind(store);
  const done = [];
  vi.spyOn(store, "commit").mockImplementation(async (change, ...rest) => {
    if (change.cause.operation === "run" && done.length === 0) done.push(await interfere(change.head.id));
    return commit(change, ...rest);
  });
  return done;
}

test("a task that ends with no step costs two commits", async () => {
  const engine = await serve(redis, (ctx) => ctx.text);
  const commit = vi.spyOn(engine.store, "commit");
  const task = await engine.send("hello");
  expect(commit.mock.calls.filter(([change]) => !change.isEmpty)).toHaveLength(2);
  const states = (await engine.events(task.id)).flatMap(({ statusUpdate }) => statusUpdate?.status.state ?? []);
  expect(states).toEqual(["TASK_STATE_SUBMITTED", "TASK_STATE_WORKING", "TASK_STATE_COMPLETED"]);
});

test("a cancel that gets in before the claim is stored lets no step start, and leaves no output", async () => {
  const [step, signals] = [vi.fn(), []];
  const engine = await serve(redis, async (ctx) => {
    signals.push(ctx.signal);
    await ctx.artifact("early").write("not kept");
    await ctx.step("pay", step);
  });
  beforeFirstCommit(engine.store, engine.cancel);
  const { id } = await engine.send();
  await eventually(() => signals[0].aborted);
  expect((await engine.settled(id, "canceled")).artifacts).toBeUndefined();
  expect(step).not.toHaveBeenCalled();
});

test("after another change before the claim is stored, the task runs, and each step once", async () => {
  const step = vi.fn(() => "paid");
  const engine = await serve(redis, (ctx) => ctx.step("pay", step));
  const interfered = beforeFirstCommit(engine.store, async (id) =>
    engine.store.update(await engine.store.tasks.read(id), cause, (change) => change.set({ usage: { tokens: 1 } })),
  );
  expect(resultOf(await engine.send())).toBe("paid");
  expect([interfered.length, step.mock.calls.length]).toEqual([1, 1]);
});

test("a task that others keep changing starts on the second try", async () => {
  const run = vi.fn((ctx) => ctx.text);
  const { store, send } = await serve(redis, run);
  const commit = store.commit.bind(store);
  let changes = 0;
  vi.spyOn(store, "commit").mockImplementation(async (change, ...rest) => {
    if (change.cause.operation === "run" && change.before.run.phase === "queued") {
      const record = await store.tasks.read(change.head.id);
      await store.update(record, cause, (other) => other.set({ usage: { changes: ++changes } }));
    }
    return commit(change, ...rest);
  });
  expect(resultOf(await send("hello"))).toBe("hello");
  expect(run).toHaveBeenCalledTimes(2);
});

test("a worker that was overtaken before it stored its claim leaves the task to the new owner", async () => {
  const step = vi.fn();
  const { store, start, prefix } = await serve(redis, (ctx) => ctx.step("pay", step));
  const overtaken = beforeFirstCommit(store, async (id) =>
    store.update(await store.tasks.read(id), cause, (change) => claimTask(change, { wake: 1, worker: "heir" })),
  );
  const inspector = new Redis(redis.url);
  defer(() => inspector.disconnect());
  // The heir holds no job here, so the reconciler would take it for dead.
  const add = vi.spyOn(Queues.prototype, "add");
  defer(() => add.mockRestore());
  const { id } = await start();
  add.mockImplementation(() => {});

  await eventually(() => overtaken.length === 1);
  await eventually(async () => (await inspector.llen(`${prefix}:{0}:queue:test.v1:active`)) === 0);
  expect((await store.tasks.read(id)).head.run).toMatchObject({ worker: "heir", epoch: 1, crashes: 0 });
  expect(step).not.toHaveBeenCalled();
});

test("a task whose runs break off before their first commit fails in the end", async () => {
  const { store, start, skip, get } = await serve(redis, (ctx) => ctx.text);
  vi.spyOn(store.tasks, "pastOf").mockRejectedValue(new SyntaxError("A stored entry is cut short."));
  const { id } = await start();
  await eventually(async () => {
    skip(30_000);
    expect(failureOf(await get(id)).code).toBe("worker_crashed");
  });
});

test.each([
  ["claims the task", (change, job) => claimTask(change, { worker: "w", alone: false, ...job })],
  ["finds no place under the agent's cap", holdBack],
])("a job that stalled before its claim was stored counts as a crash when it %s", (_, decide) => {
  const head = { state: "submitted", waits: [], run: { phase: "queued", wake: 1, epoch: 0, crashes: 0 } };
  const crashes = [false, true].map((stalled) => {
    const change = Change.to(head, cause, 0);
    decide(change, { wake: 1, stalled });
    return change.head.run.crashes;
  });
  expect(crashes).toEqual([0, 1]);
});

test("one task's damaged key fails its commit, and none of those that are sent with it", async () => {
  const { send, store, prefix } = await serve(redis, (ctx) => ctx.ask("q", "Well?"));
  const ids = [(await send()).id, (await send()).id, (await send()).id];
  const inspector = new Redis(redis.url);
  defer(() => inspector.disconnect());
  await inspector.set(`${prefix}:{0}:task:${ids[1]}:timeline`, "not a list");

  const records = await Promise.all(ids.map((id) => store.tasks.read(id)));
  const note = (change) => change.tellOperators({ type: "error", message: change.head.id });
  const results = await Promise.allSettled(records.map((record) => store.update(record, cause, note)));
  expect(results.map(({ reason }) => reason?.message)).toEqual([
    undefined,
    expect.stringMatching(/WRONGTYPE/),
    undefined,
  ]);
  for (const id of [ids[0], ids[2]]) expect((await store.tasks.timeline(id)).at(-1).message).toBe(id);
});
