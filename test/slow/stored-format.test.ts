import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { STATES } from "../../packages/lifecycle/src/index.ts";
import { connectTo, dump, leftovers, restore } from "../data/dump.ts";
import { addLateWorker, allHeads, DAY, finishEverything, outline, sendQuestion, TASKS } from "../data/everything.ts";
import { FIXTURES, readFixture } from "../data/fixture.ts";
import { openTestStore } from "../engine/harness.ts";
import { eventually, runLonghaul, startRedis } from "../support/index.ts";
import { startReceiver } from "../support/receiver.ts";

const NAMES = readdirSync(FIXTURES).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));

async function load(name) {
  const redis = await startRedis();
  const client = connectTo(redis);
  const receiver = await startReceiver();
  const { ids, entries } = readFixture(name, receiver);
  await restore(client, "longhaul", entries);
  return { redis, client, receiver, ids };
}

// Whenever the fixture was made, its timers are no further off than they were then.
test.each(NAMES)("%s opens, its tasks finish, and they expire without a trace", async (name) => {
  const { redis, client, receiver, ids } = await load(name);
  const store = await openTestStore(redis, "longhaul");
  const found = new Map((await allHeads(store)).map((head) => [head.id, outline(head)]));
  for (const [task, id] of Object.entries(ids)) expect(found.get(id), task).toBe(TASKS[task][0]);
  expect(await sendQuestion(store), "a retried request").toBe(ids.question);

  await addLateWorker(store);
  await finishEverything(store, ids, receiver);

  await eventually(async () => expect(await client.keys("*:queue:*:active")).toEqual([]));
  await eventually(async () => {
    store.clock.skip(DAY);
    await store.removal.expire(0, DAY);
    await store.blobs.sweep();
    expect(await leftovers(client, "longhaul", Object.values(ids))).toEqual([]);
  });
});

test("the latest fixture has every state and every kind of wait", async () => {
  const heads = await allHeads(await openTestStore((await load(NAMES.at(-1))).redis, "longhaul"));
  const source = readFileSync(new URL("../../packages/lifecycle/src/head.ts", import.meta.url), "utf8");
  const kinds = source.match(/type WaitKind =([^;]+);/)[1].match(/[\w-]+/g);
  expect(new Set(heads.map(({ state }) => state))).toEqual(new Set(STATES));
  expect(new Set(heads.flatMap(({ waits }) => waits.map(({ kind }) => kind)))).toEqual(new Set(kinds));
});

test("a newer format is refused with a clear message, and left as it is", async () => {
  const { redis, client } = await load(NAMES.at(-1));
  const meta = JSON.parse(await client.get("longhaul:meta"));
  await client.set("longhaul:meta", JSON.stringify({ ...meta, format: meta.format + 1 }));
  const lasting = async () => (await dump(client, "longhaul")).filter(({ ttlMs }) => ttlMs === undefined);
  const before = await lasting();
  const message = `has format ${meta.format + 1}, and this Longhaul reads format ${meta.format}. Upgrade Longhaul`;
  for (const [command, ...args] of [["gateway"], ["worker", "--demo"], ["export", "all.jsonl"]]) {
    expect(await runLonghaul(command, { redis, args })).toEqual({
      status: 1,
      output: expect.stringContaining(message),
    });
  }
  expect(await lasting()).toEqual(before);
});
