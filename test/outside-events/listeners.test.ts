import { describe, expect, test } from "vitest";
import { z } from "zod";
import { agentThat, failureOf, resultOf } from "../engine/harness.ts";
import { eventually, startRedis } from "../support/index.ts";
import { serveEvents, times } from "./support.ts";

const redis = await startRedis();
const echo = (_ctx, input) => ({ input });
const listening = (on, run = echo, { input, ...options } = {}) =>
  serveEvents(redis, run, { ...options, skill: { on: { event: "e", ...on }, input } });
const SECOND = 1000;

/** The inputs of the tasks that the events have started, in the order of their first events. */
async function inputs(app, state) {
  const ids = new Set((await app.dispatched(state)).flatMap(({ started }) => started.taskIds));
  return Promise.all([...ids].map(async (id) => (await app.result(id)).input));
}

/** Runs `work` before or after the next task that is made. */
function atNextStart({ store }, moment, work) {
  const create = store.tasks.create.bind(store.tasks);
  store.tasks.create = async (...args) => {
    store.tasks.create = create;
    if (moment === "before") await work();
    const result = await create(...args);
    if (moment === "after") await work();
    return result;
  };
}

describe("a skill with `on`", () => {
  test("gets one task for each event, with its data as the input", async () => {
    const app = await listening({}, (ctx, input) => ({ input, event: ctx.metadata.event, tenant: ctx.caller.tenant }));
    const values = [{ a: 1 }, "text", null, [1], 0];
    for (const [n, data] of [...values, "again"].entries()) await app.post("e", "A", data, { id: `${n % 5}` });
    await app.post("other", "A", 1);
    expect(await inputs(app)).toEqual(values);

    await app.post("e", undefined, 1, { tenant: "globex", id: "g" });
    await eventually(async () => (await app.list({ tenant: "globex" }))[0].started.count === 1);
    const [taskId] = (await app.list({ tenant: "globex" }))[0].started.taskIds;
    await eventually(async () => (await app.operator.details(taskId)).state === "completed");
    const { task, labels } = await app.operator.details(taskId);
    expect(resultOf(task)).toEqual({
      input: 1,
      tenant: "globex",
      event: { id: "g", type: "e", time: expect.any(String) },
    });
    expect(labels).toEqual({ event: "e" });
  });

  test("an event that does not fit is shown to operators, and holds up no other", async () => {
    const app = await listening({}, echo, { input: z.object({ n: z.number() }) });
    for (const n of ["one", 2]) await app.post("e", "A", { n });
    expect(await inputs(app)).toEqual([{ n: 2 }]);
    expect(await app.list({ only: "mismatched" })).toMatchObject([
      { data: { n: "one" }, mismatches: [{ agent: "test", skill: "main", problem: expect.stringContaining("n: ") }] },
    ]);
  });

  test("a serial agent runs the events of one key in order, with two workers", async () => {
    const ran = { A: [], B: [] };
    const run = (ctx, n) => ctx.step("note", () => ({ input: ran[ctx.metadata.event.key].push(n) }));
    const app = await listening({}, run, { serial: true });
    await app.deploy();
    for (const n of times(12)) await Promise.all(["A", "B"].map((key) => app.post("e", key, n)));
    await inputs(app);
    expect(ran).toEqual({ A: times(12), B: times(12) });
  });

  test("its task gets the events that followed its own, though they came before the task was made", async () => {
    const app = await listening({}, async (ctx) => {
      const next = (type) =>
        ctx.waitForEvent(type, { type, key: "A", timeout: 0 }).then(
          ({ data }) => data,
          () => "none",
        );
      return { input: [await next("paid"), await next("e")] };
    });
    await app.worker.stop(0);
    await app.post("paid", "A", "before");
    await app.post("e", "A", "placed");
    await app.post("paid", "A", "after");
    app.skip(60 * SECOND);
    await app.deploy();
    expect(await inputs(app)).toEqual([["after", "none"]]);
  });

  test.each([{}, { batch: { size: 1, within: "1h" } }])(
    "a worker that fails just after it has made the task causes no second one: %j",
    async (on) => {
      let runs = 0;
      const app = await listening(on, (ctx) => ctx.step("count", () => ({ input: ++runs })));
      atNextStart(app, "after", () => Promise.reject(new Error("cut off")));
      await app.post("e", "A");
      await eventually(() => runs === 1);
      app.skip(10 * SECOND);
      expect(await inputs(app)).toEqual([1]);
      expect((await app.operations.run.listTasks(app.call(), {})).totalSize).toBe(1);
    },
  );

  test("skills that start each other in a circle are stopped", async () => {
    const app = await listening({}, (ctx) => ctx.emit("again", { type: "e" }));
    await app.post("e");
    const failed = () => app.operations.run.listTasks(app.call(), { status: "TASK_STATE_FAILED" });
    await eventually(async () => (await failed()).totalSize === 1);
    expect(failureOf((await failed()).tasks[0]).message).toContain("in a circle");
  });
});

describe("debounce", () => {
  const debounce = { quiet: "30s", atMost: "70s" };

  test("starts one task a burst for each key, with its latest event that fits", async () => {
    const app = await listening({ debounce }, echo, { input: z.string() });
    for (const data of ["a1", "b1", "a2"]) await app.post("e", data[0], data);
    app.skip(20 * SECOND);
    await app.post("e", "a", "a3");
    await app.post("e", "a", 4);
    await app.dispatched(/held|dispatched/);
    app.skip(15 * SECOND);
    await eventually(async () => expect(await inputs(app, /./)).toEqual(["b1"]));
    app.skip(16 * SECOND);
    expect(await inputs(app)).toEqual(["a3", "b1"]);
  });

  test("starts a task at the latest after atMost, and keeps an event that comes as it starts", async () => {
    const app = await listening({ debounce });
    atNextStart(app, "before", async () => {
      await app.post("e", "a", "late");
      await app.dispatched(/held/);
    });
    for (const n of times(3)) {
      await app.post("e", "a", n);
      await app.dispatched(/held/);
      app.skip(25 * SECOND);
    }
    await eventually(async () => expect(await inputs(app, /./)).toEqual([2]));
    app.skip(31 * SECOND);
    expect(await inputs(app)).toEqual([2, "late"]);
  });
});

describe("batch", () => {
  test("starts a task when it is full or its time is up, with every event that fits, once", async () => {
    const app = await listening({ batch: { size: 10, within: "1m" } }, echo, { input: z.array(z.number()).min(1) });
    await app.deploy();
    await Promise.all([...times(25), "no number"].map((n) => app.post("e", `key ${n % 7}`, n)));
    await eventually(async () => expect(await inputs(app, /held|dispatched/)).toHaveLength(2));
    app.skip(61 * SECOND);
    const batches = await inputs(app);
    expect(batches.map(({ length }) => length).sort()).toEqual([10, 10, 5]);
    expect(batches.flat().sort((a, b) => a - b)).toEqual(times(25));
  });

  test("with perKey it keeps keys apart, each in order", async () => {
    const run = (ctx, input) => ({ input: [input, ctx.metadata.events.map(({ key }) => key).join("")] });
    const app = await listening({ batch: { size: 2, within: "1m", perKey: true } }, run);
    for (const n of times(4)) await app.post("e", "AB"[n % 2], n);
    expect(await inputs(app)).toEqual([
      [[0, 2], "AA"],
      [[1, 3], "BB"],
    ]);
  });

  test("a deploy that ends the batching starts the held events one by one", async () => {
    const app = await listening({ batch: { size: 10, within: "1m" } });
    for (const n of times(2)) await app.post("e", "A", n);
    await app.dispatched(/held/);
    await app.worker.stop(0);
    await app.deploy(agentThat(echo, { version: "1.1.0", skill: { on: { event: "e" } } }));
    app.skip(61 * SECOND);
    expect(await inputs(app)).toEqual([0, 1]);
  });
});

test.each([
  [{ on: { event: "" } }, "on.event"],
  [{ on: { event: "e", debounce: { quiet: "1s" }, batch: { size: 2, within: "1s" } } }, "not both"],
  [{ on: { event: "e", batch: { size: 5000, within: "1s" } } }, "batch.size"],
  [{ on: { event: "e", batch: { size: 2, within: "1s" } }, input: z.object({}) }, "z.array"],
])("a wrong listener is refused when the agent loads: %#", (skill, cause) => {
  expect(() => agentThat(echo, { skill })).toThrow(cause);
});
