import { Redis } from "ioredis";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { newSqlite } from "../archive/support.ts";
import { failureOf, gate } from "../engine/harness.ts";
import { defer, eventually, startRedis } from "../support/index.ts";
import { FatalError, WaitTimeoutError } from "../support/source/engine.ts";
import { serveEvents, times } from "./support.ts";

const redis = await startRedis();
const paid = (ctx, name = "paid", options = {}) => ctx.waitForEvent(name, { type: "paid", key: ctx.text, ...options });
const dataOf = async (waiting) => (await waiting).data;
const orNothing = (waiting) =>
  dataOf(waiting).catch((error) => (error instanceof WaitTimeoutError ? "nothing" : Promise.reject(error)));

describe("ctx.waitForEvent", () => {
  test("one event wakes every task of its tenant that waits for its type and key, in any partition", async () => {
    const app = await serveEvents(redis, (ctx) => paid(ctx));
    const ids = await Promise.all(times(12).map(() => app.waiting("A")));
    const other = await app.waiting("B");
    await app.post("paid", "A", "of another tenant", { tenant: "globex" });
    await app.post("refunded", "A", "of another type");
    await app.post("paid", undefined, "with no key");
    const { id } = await app.post("paid", "A", { amount: 5 });

    const event = { id, type: "paid", key: "A", data: { amount: 5 }, time: expect.stringMatching(/^20.*Z$/) };
    for (const task of ids) expect(await app.result(task)).toEqual(event);
    await eventually(async () => expect((await app.list())[0].woke).toEqual({ count: 12, taskIds: ids.toSorted() }));
    expect(await app.operator.details(other)).toMatchObject({
      explanation: { code: "event", text: expect.stringContaining('"paid", with the key "B"') },
      waits: [{ kind: "event", event: { type: "paid", key: "B" } }],
    });
  });

  test("takes an event that came after the task began, and an earlier one only within the look-back", async () => {
    const busy = gate();
    const app = await serveEvents(redis, async (ctx) => {
      await ctx.step("busy", () => busy.opened);
      const lookBack = ctx.text === "B" ? "1h" : undefined;
      const next = (n) => orNothing(paid(ctx, `paid ${n}`, { lookBack, timeout: 0 }));
      return [await next(1), await next(2), await next(3)];
    });
    await app.post("paid", "B", "long before");
    app.skip(2 * 3_600_000);
    for (const key of ["A", "B"]) await app.post("paid", key, "before");
    app.skip(1000);
    const [a, b] = [await app.start("A"), await app.start("B")];
    for (const key of ["A", "B"]) await app.post("paid", key, "after");
    await app.dispatched();
    busy.open();
    expect(await app.result(a.id)).toEqual(["after", "nothing", "nothing"]);
    expect(await app.result(b.id)).toEqual(["before", "after", "nothing"]);
  });

  test("gives a key's events in order and once each, to waits in a row or side by side, with two workers", async () => {
    const app = await serveEvents(redis, async (ctx) => {
      const inARow = [];
      for (const n of times(15)) inARow.push(await dataOf(paid(ctx, `row ${n}`)));
      return [...inARow, ...(await Promise.all(times(60).map((n) => dataOf(paid(ctx, `side ${n}`)))))];
    });
    await app.deploy();
    const { id } = await app.start("A");
    for (const n of times(75)) {
      const receipts = await Promise.all([n, "again"].map((data) => app.post("paid", "A", data, { id: `e${n}` })));
      expect(receipts.map(({ repeated }) => repeated)).toEqual([false, true]);
    }
    expect(await app.result(id)).toEqual(times(75));
  });

  test("an event that came in time beats the timeout though no worker ran, and a late one is left unread", async () => {
    const app = await serveEvents(redis, async (ctx) => [
      await orNothing(paid(ctx, "first", { timeout: "1h" })),
      await orNothing(paid(ctx, "second", { timeout: 0 })),
    ]);
    const [early, late] = [await app.waiting("early"), await app.waiting("late")];
    await app.worker.stop(0);
    await app.post("paid", "early", 1);
    app.skip(2 * 3_600_000);
    await app.post("paid", "late", 2);
    await app.deploy();
    expect(await app.result(early)).toEqual([1, "nothing"]);
    expect(await app.result(late)).toEqual(["nothing", 2]);
  });

  test("passes over what does not fit its schema, shows operators why, and keeps its timeout", async () => {
    const schema = z.object({ amount: z.number().refine((amount) => amount % 2 === 0, "must be even") });
    const app = await serveEvents(redis, (ctx) => orNothing(paid(ctx, "paid", { schema, timeout: "1h" })));
    const [id, unpaid] = [await app.waiting("A"), await app.waiting("B")];
    app.skip(3_000_000);
    await app.post("paid", "B", { amount: 3 });
    for (const data of [...times(8).map(() => "text"), { amount: 1 }, { amount: 2, more: true }])
      await app.post("paid", "A", data);
    expect(await app.result(id)).toEqual({ amount: 2 });

    await eventually(async () => expect(await app.list({ only: "mismatched" })).toHaveLength(10));
    const [odd, text] = await app.list({ only: "mismatched", key: "A" });
    expect(odd).toMatchObject({
      woke: { count: 0 },
      mismatches: [{ taskId: id, wait: "paid", problem: "amount: must be even" }],
    });
    expect(text.mismatches).toMatchObject([
      { agent: "test", skill: "main", problem: expect.stringContaining("object") },
    ]);
    app.skip(700_000);
    expect(await app.result(unpaid)).toBe("nothing");
  });

  test("a race takes a key's events of several types in order, and its losers swallow none", async () => {
    const app = await serveEvents(redis, async (ctx) => {
      await ctx.ask("go", "Ready?");
      const seen = [];
      for (const n of times(6)) {
        const on = (type) => () => dataOf(ctx.waitForEvent("next", { type, key: "A" }));
        seen.push((await ctx.race(`pass ${n}`, { x: on("x"), y: on("y"), z: on("z") })).value);
      }
      return [...seen, await orNothing(ctx.waitForEvent("rest", { type: "x", key: "A", timeout: 0 }))];
    });
    const { id } = await app.send();
    for (const [n, type] of [..."zyxxzy"].entries()) await app.post(type, "A", n);
    await app.start("yes", { taskId: id });
    expect(await app.result(id)).toEqual([...times(6), "nothing"]);
  });

  test("reaches a task while a step runs", async () => {
    const started = gate();
    const app = await serveEvents(redis, async (ctx) => {
      const work = () => ctx.step("work", () => new Promise(() => started.open()));
      return (await ctx.race("first", { work, stop: () => paid(ctx) })).winner;
    });
    const { id } = await app.start("A");
    await started.opened;
    await app.post("paid", "A");
    expect(await app.result(id)).toBe("stop");
  });

  test("unread events carry over a restart, also one that had closed a wait, and none is read twice", async () => {
    const app = await serveEvents(
      redis,
      async (ctx, seen) => {
        if (seen.length === 0) await ctx.ask("go", "Ready?");
        if (seen.length === 8) return [...seen, await orNothing(ctx.waitForEvent("rest", { type: "n", timeout: 0 }))];
        const [first] = times(3).map((n) => ctx.waitForEvent(`next ${n}`, { type: "n" }));
        return ctx.restart([...seen, await dataOf(first)]);
      },
      { skill: { input: z.array(z.number()) } },
    );
    const { id } = await app.send([{ data: [] }]);
    for (const n of times(5)) await app.post("n", undefined, n);
    await app.start("yes", { taskId: id });
    for (const n of [5, 6, 7]) await app.post("n", undefined, n);
    expect(await app.result(id)).toEqual([...times(8), "nothing"]);
  });

  test("a rerun reads on where the failed task stopped", async () => {
    let isBroken = true;
    const app = await serveEvents(redis, async (ctx) => {
      const first = await dataOf(paid(ctx, "first"));
      await ctx.step("flaky", () => (isBroken ? Promise.reject(new FatalError("broken")) : undefined));
      return [first, await dataOf(paid(ctx, "second"))];
    });
    const { id } = await app.start("A");
    for (const n of [1, 2]) await app.post("paid", "A", n);
    await app.settled(id, "failed");
    isBroken = false;
    app.skip(1000);
    expect(await app.result((await app.operator.rerun(id)).id)).toEqual([1, 2]);
  });

  test("wakes a task that has moved to the archive, and leaves no waiter behind", async () => {
    const archive = { databaseUrl: await newSqlite(), archiveAfter: 0, archiveIdleAfter: 0 };
    const app = await serveEvents(redis, (ctx) => dataOf(paid(ctx)), { store: { archive } });
    const ids = [await app.waiting("A"), await app.waiting("B")];
    for (const id of ids) await eventually(async () => !(await app.store.tasks.getLive(id)));
    const client = new Redis(redis.url);
    defer(() => client.disconnect());
    expect(await client.keys(`${app.prefix}:*waiters`)).not.toEqual([]);
    await app.post("paid", "A", 7);
    await app.cancel(ids[1]);
    expect(await app.result(ids[0])).toBe(7);
    expect(await client.keys(`${app.prefix}:*waiters`)).toEqual([]);
  });

  test("a task's head does not grow with the number of keys that it has read", async () => {
    const app = await serveEvents(redis, async (ctx) => {
      for (const key of times(10)) await ctx.waitForEvent(`paid ${key}`, { type: "paid", key });
      return orNothing(ctx.waitForEvent("again", { type: "paid", key: 0, timeout: 0 }));
    });
    const { id } = await app.start();
    for (const key of times(10)) await app.post("paid", String(key));
    expect(await app.result(id)).toBe("nothing");
    expect((await app.store.tasks.get(id)).head.eventReader.readings).toHaveLength(1);
  });
});

describe("ctx.emit", () => {
  test("stores one event, though its first attempt was cut off after the write", async () => {
    const app = await serveEvents(
      redis,
      async (ctx) => {
        await ctx.emit("announce", { type: "paid", key: 7, data: { at: new Date(0) } });
        return dataOf(ctx.waitForEvent("own", { type: "paid", key: "7" }));
      },
      { retry: { initialDelay: 1 } },
    );
    const { outsideEvents } = app.store;
    const add = outsideEvents.add.bind(outsideEvents);
    const outcomes = [];
    outsideEvents.add = async (event) => {
      if (outcomes.push(await add(event)) === 1) throw new Error("cut off");
    };
    const { id } = await app.start();
    expect(await app.result(id)).toEqual({ at: "1970-01-01T00:00:00.000Z" });
    expect(outcomes).toEqual([true, false]);
    expect(await app.list()).toMatchObject([{ key: "7", emittedBy: id, sender: "anonymous" }]);
  });
});

test("a wrong option or event fails the task, and names the cause", async () => {
  const mistakes = {
    orderId: (ctx) => ctx.waitForEvent("paid", { type: "paid", orderId: "A" }),
    "lookBack: ": (ctx) => ctx.waitForEvent("paid", { type: "paid", lookBack: "5" }),
    "type: ": (ctx) => ctx.emit("announce", { key: "A" }),
    "total is NaN": (ctx) => ctx.emit("announce", { type: "paid", data: { total: Number.NaN } }),
    "256 KiB": (ctx) => ctx.emit("announce", { type: "paid", data: "x".repeat(300_000) }),
  };
  const app = await serveEvents(redis, (ctx) => mistakes[ctx.text](ctx));
  for (const cause of Object.keys(mistakes)) expect(failureOf(await app.send(cause)).message).toContain(cause);
});
