import { createLonghaul } from "longhaul/server";
import { expect, test } from "vitest";
import { z } from "zod";
import { defer, eventually, startRedis } from "../support/index.ts";
import { failureOf, gate, resultOf, serve } from "./harness.ts";

const redis = await startRedis();

/** Serves `run(ctx, tell)`, where `tell` hands a URL to the test as an outside job would get it. */
async function withGateway(run) {
  const urls = [];
  const code = (ctx) => run(ctx, (url) => void urls.push(url));
  const it = await serve(redis, code);
  const longhaul = await createLonghaul({ redisUrl: redis.url, prefix: it.prefix, logLevel: "silent" });
  defer(() => longhaul.close());
  await longhaul.startGateway({ port: 0 });
  const { id } = await it.start();
  await eventually(() => urls.length > 0);
  return { ...it, id, urls, url: urls[0], code };
}

async function post(url, body) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  return { status: response.status, message: (await response.json()).error?.message };
}

const schema = z.object({ pages: z.number() });

test("a wrong body is refused with the reason, the first right one is the result, and a repeat changes nothing", async () => {
  const it = await withGateway(async (ctx, tell) => {
    const done = await ctx.callback("done", { schema });
    tell(done.url);
    return done.wait();
  });
  expect((await it.settled(it.id, "working")).status.state).toBe("TASK_STATE_WORKING");
  expect(await post(it.url, { pages: "many" })).toEqual({
    status: 400,
    message: expect.stringContaining("pages: expected number"),
  });
  expect((await post(`${it.url.slice(0, -2)}__`, { pages: 1 })).status).toBe(404);
  expect(await Promise.all([post(it.url, { pages: 3 }), post(it.url, { pages: 3 })])).toEqual([
    { status: 200 },
    { status: 200 },
  ]);
  const task = await it.settled(it.id, "completed");
  expect(resultOf(task)).toEqual({ pages: 3 });
  expect(await post(it.url, { pages: 4 })).toEqual({ status: 200 });
  expect(await it.get(it.id)).toEqual(task);

  expect(it.urls).toEqual([it.url, it.url]);
  const token = it.url.split("/").at(-1);
  expect(JSON.stringify([task, await it.events(it.id), await it.operator.details(it.id)])).not.toContain(token);
});

test("a delivery that comes while the URL is still being handed over is kept, through a change of worker", async () => {
  const handedOver = gate();
  const it = await withGateway(async (ctx, tell) => {
    const done = await ctx.callback("done");
    await ctx.step("submit", () => tell(done.url) ?? handedOver.opened);
    return done.wait();
  });
  expect(await post(it.url, ["early"])).toEqual({ status: 200 });
  await it.redeploy(it.code);
  handedOver.open();
  expect(resultOf(await it.settled(it.id, "completed"))).toEqual(["early"]);
});

test("a body that only a refinement rules out leaves the callback open", async () => {
  const it = await withGateway(async (ctx, tell) => {
    const done = await ctx.callback("done", { schema: schema.refine(({ pages }) => pages % 2 === 0) });
    tell(done.url);
    return done.wait();
  });
  await post(it.url, { pages: 1 });
  await eventually(async () => (await it.operator.details(it.id)).waits[0]?.id === "done#2");
  await post(it.url, { pages: 2 });
  expect(resultOf(await it.settled(it.id, "completed"))).toEqual({ pages: 2 });
});

test("after its timeout the URL is refused, until an operator reruns the task", async () => {
  const it = await withGateway(async (ctx, tell) => {
    const done = await ctx.callback("done", { timeout: "1d" });
    await ctx.step("submit", () => tell(done.url));
    return done.wait();
  });
  await it.settled(it.id, "working");
  it.skip(86_400_001);
  expect(failureOf(await it.settled(it.id, "failed")).code).toBe("wait_timed_out");
  expect((await post(it.url, "late")).status).toBe(404);

  const { id } = await it.operator.rerun(it.id);
  await it.settled(id, "working");
  expect((await post(it.url, "late")).status).toBe(200);
  expect(resultOf(await it.settled(id, "completed"))).toBe("late");
  expect(it.urls).toHaveLength(1);
});

test("with no gateway whose address is known, the task fails and names the setting", async () => {
  const it = await serve(redis, (ctx) => ctx.callback("done"));
  expect(failureOf(await it.send()).message).toContain("LONGHAUL_PUBLIC_URL");
});
