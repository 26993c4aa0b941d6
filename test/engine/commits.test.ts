import { Redis } from "ioredis";
import { expect, test, vi } from "vitest";
import { defer, eventually, startRedis } from "../support/index.ts";
import { keysOf, untilQueuesAreIdle } from "../support/keys.ts";
import { Change, claimTask, holdBack, Queues, Writer } from "../support/source/engine.ts";
import { storedIn } from "../support/stored.ts";
import { failureOf, resultOf, serve } from "./harness.ts";

const redis = await startRedis();
const cause = { actor: { type: "worker", id: "w" }, operation: "test" };

/** Lets someone else change the task just before a worker's first commit to it. */
function beforeFirstCommit(store, interfere) {
  const commit = store.tasks.commit.bind(store.tasks);
  const done = [];
  vi.spyOn(store.tasks, "commit").mockImplementation(async (change, ...rest) => {
    if (change.cause.operation === "run" && done.length === 0) done.push(await interfere(change.head.id));
    return commit(change, ...rest);
  });
  return done;
}

test("a task that ends with no step costs two commits", async () => {
  const engine = await serve(redis, (ctx) => ctx.text);
  const commit = vi.spyOn(engine.store.tasks, "commit");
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
    engine.store.tasks.update(await engine.store.tasks.get(id), cause, (change) =>
      change.set({ usage: { tokens: 1 } }),
    ),
  );
  expect(resultOf(await engine.send())).toBe("paid");
  expect([interfered.length, step.mock.calls.length]).toEqual([1, 1]);
});

test("a task that others keep changing starts on the second try", async () => {
  const run = vi.fn((ctx) => ctx.text);
  const { store, send } = await serve(redis, run);
  const commit = store.tasks.commit.bind(store.tasks);
  let changes = 0;
  vi.spyOn(store.tasks, "commit").mockImplementation(async (change, ...rest) => {
    if (change.cause.operation === "run" && change.before.run.phase === "queued") {
      const record = await store.tasks.get(change.head.id);
      await store.tasks.update(record, cause, (other) => other.set({ usage: { changes: ++changes } }));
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
    store.tasks.update(await store.tasks.get(id), cause, (change) => claimTask(change, { wake: 1, worker: "heir" })),
  );
  const inspector = new Redis(redis.url);
  defer(() => inspector.disconnect());
  // The heir holds no job here, so the run lane would take it for dead.
  const add = vi.spyOn(Queues.prototype, "planJob");
  defer(() => add.mockRestore());
  const { id } = await start();
  add.mockImplementation(() => {});

  await eventually(() => overtaken.length === 1);
  await untilQueuesAreIdle(inspector, prefix);
  expect((await store.tasks.get(id)).head.run).toMatchObject({ worker: "heir", epoch: 1, crashes: 0 });
  expect(step).not.toHaveBeenCalled();
});

test("a task whose runs break off before their first commit fails in the end", async () => {
  const { store, start, skip, get } = await serve(redis, (ctx) => ctx.text);
  vi.spyOn(store.tasks, "pastOf").mockRejectedValue(new SyntaxError("A stored entry is cut short."));
  const { id } = await start();
  await eventually(async () => {
    skip(30_000);
    return expect(failureOf(await get(id)).code).toBe("worker_crashed");
  });
});

test.each([
  ["claims the task", (change, job) => claimTask(change, { worker: "w", ...job })],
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
  await inspector.set(keysOf(prefix).task(ids[1], "timeline"), "not a list");

  const records = await Promise.all(ids.map((id) => store.tasks.get(id)));
  const note = (change) => change.tellOperators({ type: "error", message: change.head.id });
  const results = await Promise.allSettled(records.map((record) => store.tasks.update(record, cause, note)));
  expect(results.map(({ reason }) => reason?.message)).toEqual([
    undefined,
    expect.stringMatching(/WRONGTYPE/),
    undefined,
  ]);
  for (const id of [ids[0], ids[2]]) expect((await store.tasks.timeline(id)).at(-1).message).toBe(id);
});

test("reads that are made together share a script, and a damaged task fails only its own", async () => {
  const { store, send, prefix } = await serve(redis, (ctx) => ctx.text);
  const [good, damaged] = await Promise.all([send("good"), send("damaged")]);
  const { client, keys } = storedIn(redis, prefix);
  await client.set(keys.task(damaged.id, "log"), "no list");
  const monitor = await client.monitor();
  defer(() => monitor.disconnect());
  const scripts = [];
  monitor.on("monitor", (_, args) => args[0].startsWith("eval") && args.join().includes(good.id) && scripts.push(args));

  const reads = [store.tasks.get(damaged.id), store.tasks.get(crypto.randomUUID()), store.tasks.get(good.id, "run")];
  const [first, second, third] = await Promise.allSettled(reads);
  expect(first.reason.message).toContain("WRONGTYPE");
  expect(second).toEqual({ status: "fulfilled", value: undefined });
  expect(third.value).toMatchObject({ head: { id: good.id }, lastEventId: 4, starts: { log: { length: 4 } } });
  await eventually(() => scripts.some((args) => args.includes(keys.task(damaged.id, "head"))));
});

test.for([
  ["log", (change, text) => change.events.push({ artifact: { artifactId: "a", parts: [{ text }] }, append: true })],
  ["journal", (change, text) => change.record({ type: "inherited", name: text, value: "1" })],
])("a commit that only adds to the %s is fenced like any other", async ([list, add]) => {
  const { send, store, prefix } = await serve(redis, (ctx) => ctx.ask("q", "Well?"));
  const { head, revision } = await store.tasks.get((await send()).id);
  const inspector = new Redis(redis.url);
  defer(() => inspector.disconnect());
  const [key, writer] = [keysOf(prefix).task(head.id, list), new Writer()];
  const length = await inspector.llen(key);
  const commit = async (number, expected = revision) => {
    const change = Change.to(head, cause, Date.now());
    add(change, `entry ${number}`);
    writer.nextNumber = () => number;
    return (await store.tasks.commit(change, expected, { writer })).outcome;
  };

  // The second is sent twice, as after a lost reply.
  const outcomes = [await commit(1), await commit(2), await commit(2), await commit(3, "earlier")];
  expect(outcomes).toEqual(["applied", "applied", "applied", "conflict"]);
  expect(await inspector.llen(key)).toBe(length + 2);

  await inspector.rename(key, `${key}-aside`);
  await inspector.set(key, "not a list");
  await expect(commit(4)).rejects.toThrow("WRONGTYPE");
  await inspector.rename(`${key}-aside`, key);
  await commit(4);
  expect(await inspector.llen(key)).toBe(length + 3);

  await inspector.hset(keysOf(prefix).task(head.id, "commits"), writer.id, 2);
  await expect(commit(5)).rejects.toThrow("has lost writes");
});
