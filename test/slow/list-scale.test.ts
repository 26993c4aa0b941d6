import { Redis } from "ioredis";
import { expect, test } from "vitest";
import { cancelTask, createTask, failTask } from "../../packages/lifecycle/src/index.ts";
import { ANONYMOUS } from "../../packages/operations/src/index.ts";
import { newTaskIds } from "../../packages/store/src/index.ts";
import { startWorker } from "../../services/worker/src/index.ts";
import { agentThat, clientOf, log, openTestStore } from "../engine/harness.ts";
import { defer, startRedis, userMessage } from "../support/index.ts";
import { redisCost } from "../support/redis-cost.ts";

const redis = await startRedis({ args: ["--appendonly", "no"] });
const admin = new Redis(redis.url);
defer(() => admin.disconnect());

const owner = { tenant: ANONYMOUS.tenant, subject: ANONYMOUS.subject };
const cause = { actor: { type: "caller", id: owner.subject }, operation: "SendMessage" };

/** Commits finished tasks, a millisecond apart, every other one in the same context. Only the first 200 have failed. */
async function storeTasks(store, from, to) {
  const commit = (index) => {
    const ids = newTaskIds(owner, index % 2 ? "long" : undefined);
    const task = { ...ids, owner, agent: "test", version: "1.0.0", major: 1, skill: "main", seed: "seed" };
    const change = createTask({ ...task, createdAt: 1e12 + index }, userMessage("hello"), {}, cause);
    if (index < 200) failTask(change, { code: "test", message: "Failed." });
    else cancelTask(change);
    return store.commit(change, undefined);
  };
  for (let index = from; index < to; index += 100) {
    await Promise.all(Array.from({ length: 100 }, (_, offset) => commit(index + offset)));
  }
}

/** Commands and bytes would not show one command that scans an index. Redis's own time does, as the least of ten tries. */
async function costOf(work) {
  const tries = [];
  for (let count = 0; count < 10; count++) tries.push(await redisCost(admin, work));
  return Object.fromEntries(Object.keys(tries[0]).map((key) => [key, Math.min(...tries.map((cost) => cost[key]))]));
}

test("with 100,000 tasks, a page costs about what it costs with 1,000", async () => {
  const store = await openTestStore(redis);
  const worker = await startWorker({ store, agents: [agentThat(() => {})], concurrency: 1, log, debug: false });
  await worker.stop(0);
  const { operations, call } = clientOf(store);
  const list = (filters) => operations.listTasks(call(), filters);

  await storeTasks(store, 0, 1000);
  const queries = [
    {},
    // Once the rest are stored, this cursor is 99,000 tasks deep.
    { pageToken: (await list({})).nextPageToken },
    { status: "TASK_STATE_FAILED" },
    { statusTimestampAfter: new Date(1e12 + 500).toISOString() },
    { contextId: "long" },
    { contextId: "long", status: "TASK_STATE_FAILED", includeArtifacts: true },
  ];
  async function measure() {
    const costs = [];
    for (const query of queries)
      costs.push(await costOf(async () => expect((await list(query)).tasks).toHaveLength(50)));
    return costs;
  }
  const few = await measure();
  await storeTasks(store, 1000, 100_000);
  const many = await measure();

  expect((await list({})).totalSize).toBe(100_000);
  for (const [index, query] of queries.entries()) {
    const growth = (key) => many[index][key] / few[index][key];
    expect(growth("commands"), JSON.stringify(query)).toBeLessThan(1.1);
    expect(growth("bytesOut"), JSON.stringify(query)).toBeLessThan(1.1);
    expect(growth("scriptMicroseconds"), JSON.stringify(query)).toBeLessThan(5);
  }
});
