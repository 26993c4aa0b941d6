import { expect, test } from "vitest";
import { artifactText, eventually, startRedis } from "../support/index.ts";
import { gate, resultOf, serve } from "./harness.ts";

const redis = await startRedis();

test("an executor reads the earlier turns of its context, and no other's", async () => {
  const app = await serve(redis, async (ctx) => {
    const turns = await ctx.conversation.turns({ limit: 2 });
    return `${ctx.text}(${turns.map(artifactText)})`;
  });
  const { contextId } = await app.send("a");
  await app.send("elsewhere");
  for (const text of ["b", "c"]) await app.send(text, { contextId });
  expect(resultOf(await app.send("d", { contextId }))).toBe("d(b(a()),c(a(),b(a())))");
});

test("state is shared by a context's tasks, and a replay reads what the first run read", async () => {
  const app = await serve(redis, async (ctx) => {
    const count = (await ctx.conversation.get("count")) ?? 0;
    await ctx.conversation.set("count", count + 1);
    if (ctx.text === "ask") await ctx.ask("q", "?");
    return count;
  });
  const contextId = "a context: {of} the caller's\r\n choosing";
  const waiting = await app.settled((await app.start("ask", { contextId })).id, "input-required");
  expect(resultOf(await app.send("next", { contextId }))).toBe(1);
  expect(resultOf(await app.send("yes", { taskId: waiting.id }))).toBe(0);
  expect(resultOf(await app.send("next", { contextId }))).toBe(2);
  expect(resultOf(await app.send("other"))).toBe(0);
});

test("state that is set in a step is stored only if the step succeeds", async () => {
  const app = await serve(redis, async (ctx) => {
    const { get, set } = ctx.conversation;
    await set("gone", 1).then(() => set("gone", undefined));
    const own = await ctx.step("good", () => set("good", 1).then(() => get("good")));
    await ctx.step("bad", () => set("bad", 1).then(() => Promise.reject(new TypeError()))).catch(() => {});
    return [own, await get("good"), await get("bad"), await get("gone")];
  });
  expect(resultOf(await app.send())).toEqual([1, 1, null, null]);
});

test("a serial agent runs a context's tasks one at a time and in order, through waits and cancels", async () => {
  const log = [];
  const app = await serve(
    redis,
    async (ctx) => {
      await ctx.step("start", () => log.push(`+${ctx.text}`));
      if (ctx.text === "0") await ctx.ask("q", "?");
      await ctx.step("end", () => log.push(`-${ctx.text}`));
    },
    { serial: true },
  );
  const first = await app.send("0");
  const later = [];
  for (const text of "12345") later.push(await app.start(text, { contextId: first.contextId }));
  await app.send("other");
  await app.cancel(later[1].id);
  expect((await app.get(later[0].id)).status.state).toBe("TASK_STATE_SUBMITTED");

  await app.send("yes", { taskId: first.id });
  await app.settled(later[4].id, "completed");
  expect(log.join(" ")).toBe("+0 +other -other -0 +1 -1 +3 -3 +4 -4 +5 -5");
});

test("without serial, a context's tasks run side by side", async () => {
  const proceed = gate();
  let running = 0;
  const app = await serve(redis, (ctx) => ctx.step("work", () => ++running && proceed.opened));
  for (const text of "ab") await app.start(text, { contextId: "one" });
  await eventually(() => expect(running).toBe(2));
  proceed.open();
});

test("an executor reads the tasks that its message refers to", async () => {
  const app = await serve(redis, async (ctx) => `${ctx.text}(${(await ctx.referencedTasks()).map(artifactText)})`);
  const { id } = await app.send("a");
  expect(resultOf(await app.send("b", { referenceTaskIds: [id, "unknown"] }))).toBe("b(a())");
});
