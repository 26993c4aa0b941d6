import { expect, test } from "vitest";
import { eventually, startRedis } from "../support/index.ts";
import { replayTasks } from "../support/source/engine.ts";
import { agentThat, forever, resultOf, serve } from "./harness.ts";

const redis = await startRedis();

const payThenAsk = (payments, name, options) => async (ctx) => {
  const receipt = await ctx.step(name, () => `receipt ${payments.push(name)}`, options);
  await ctx.ask("first", "One?");
  await ctx.step("mail", () => payments.push("mail"));
  await ctx.ask("second", "Two?");
  return receipt;
};

test("a run that passes a finished step by flags the task, until one reaches it again", async () => {
  const done = [];
  const it = await serve(redis, payThenAsk(done, "pay"));
  const { id } = await it.send();
  await it.settled(id, "input-required");
  await it.redeploy(payThenAsk(done, "charge"));
  await it.send("yes", { taskId: id });
  await it.settled(id, "input-required");
  expect(done).toEqual(["pay", "charge", "mail"]);
  expect(await it.operator.details(id)).toMatchObject({
    unreachedSteps: ["pay"],
    timeline: expect.arrayContaining([expect.objectContaining({ type: "steps-unreached" })]),
  });

  await it.redeploy(async (ctx) => (await ctx.step("pay", () => {})) && payThenAsk(done, "charge")(ctx));
  await it.send("yes", { taskId: id });
  expect((await it.operator.details(id)).unreachedSteps).toBeUndefined();
});

test("a step that lists its former name keeps its result", async () => {
  const done = [];
  const it = await serve(redis, payThenAsk(done, "pay"));
  const { id } = await it.send();
  await it.redeploy(payThenAsk(done, "charge", { formerly: ["bill", "pay"] }));
  await it.send("yes", { taskId: id });
  expect(resultOf(await it.send("yes", { taskId: id }))).toBe("receipt 1");
  expect(done).toEqual(["pay", "mail"]);
  expect((await it.operator.details(id)).unreachedSteps).toBeUndefined();
});

test("a step that was cut off under its former name runs again with the same idempotency key", async () => {
  const keys = [];
  const it = await serve(redis, (ctx) => ctx.step("pay", (step) => keys.push(step.idempotencyKey) && forever()));
  const { id } = await it.start();
  await eventually(() => keys.length === 1);
  await it.redeploy((ctx) => ctx.step("charge", (step) => step.idempotencyKey, { formerly: ["pay"] }));
  expect(resultOf(await it.settled(id, "completed"))).toBe(keys[0]);
});

test("a map that lists its former name keeps each item's result and idempotency key", async () => {
  const keys = [];
  const before = (item, step) => (item === "c" ? keys.push(step.idempotencyKey) && forever() : `old ${item}`);
  const inScope = (name, code, options) => (ctx) =>
    ctx.scope("batch", () => ctx.map(name, ["a", "b", "c"], code, { concurrency: 1, ...options }));
  const it = await serve(redis, inScope("pay", before));
  const { id } = await it.start();
  await eventually(() => keys.length === 1);
  await it.redeploy(inScope("charge", (_, step) => step.idempotencyKey, { formerly: ["pay"] }));
  expect(resultOf(await it.settled(id, "completed"))).toEqual(["old a", "old b", keys[0]]);
  expect((await it.operator.details(id)).unreachedSteps).toBeUndefined();
});

test("a replay of the stored tasks says what new code would run again, and runs and changes nothing", async () => {
  const done = [];
  const it = await serve(redis, payThenAsk(done, "pay"));
  await it.cancel((await it.send()).id);
  const { id } = await it.send();
  await it.settled(id, "input-required");
  const before = await it.store.tasks.get(id);
  const replay = (code, options) => replayTasks(agentThat(code, options), { redisUrl: redis.url, prefix: it.prefix });

  expect(await replay(payThenAsk(done, "charge"))).toEqual([{ taskId: id, wouldRun: ["charge"], unreached: ["pay"] }]);
  expect(await replay(payThenAsk(done, "charge", { formerly: ["pay"] }))).toEqual([
    { taskId: id, wouldRun: [], unreached: [] },
  ]);
  expect(await replay((ctx) => ctx.sleep("pay", "1s"))).toMatchObject([
    { error: expect.stringContaining("another kind") },
  ]);
  expect(await replay(payThenAsk(done, "charge"), { version: "2.0.0" })).toEqual([]);
  expect(done).toEqual(["pay", "pay"]);
  expect(await it.store.tasks.get(id)).toEqual(before);
});

test("a replay refuses a prefix that was never used, each time, and a Redis that is away", async () => {
  const replay = (redisUrl) =>
    replayTasks(
      agentThat(() => "done"),
      { redisUrl, prefix: "misspelt" },
    );
  for (let time = 0; time < 2; time++)
    await expect(replay(redis.url)).rejects.toThrow(/never run under the prefix misspelt/);
  const gone = await startRedis();
  await gone.kill();
  await expect(replay(gone.url)).rejects.toThrow(/ECONNREFUSED/);
});
