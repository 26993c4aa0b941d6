import { beforeAll, expect, test } from "vitest";
import { AgentClient, forSkill, times } from "../support/agent-client.ts";
import { artifactText, eventually, fixture, startRedis } from "../support/index.ts";
import { createLab, type Note } from "../support/lab.ts";
import { redisCost } from "../support/redis-cost.ts";

let redis;
beforeAll(async () => {
  redis = await startRedis();
});

function install(concurrency: number, storage = redis) {
  const lab = createLab(storage, { partitions: 4 });
  return {
    ...lab,
    worker: () => lab.worker({ args: [fixture("limited.ts"), "--concurrency", String(concurrency)] }),
    clients: (agent: string) => times(2, async () => new AgentClient(`${(await lab.gateway()).url}/agents/${agent}`)),
  };
}

function peakOf(notes: Note[]): number {
  let now = 0;
  let peak = 0;
  for (const { what } of notes) {
    now += what === "start" ? 1 : -1;
    peak = Math.max(peak, now);
  }
  return peak;
}

test.concurrent.each([
  ["maxConcurrentTasks", "capped"],
  ["a limit on steps", "mapper"],
])("a killed worker leaks no place under %s", async (_, agent) => {
  const lab = install(4);
  const doomed = await lab.worker();
  const clients = await lab.clients(agent);
  const ids = await times(8, (n) => clients[n % 2].start(forSkill("hold")));
  await eventually(() => lab.allNotes().length === 2);
  await times(2, lab.worker);
  expect(lab.allNotes()).toHaveLength(2);

  await doomed.kill();
  const afterwards = () => lab.allNotes().filter(({ pid }) => pid !== doomed.pid);
  await eventually(() => afterwards().length === 2, { timeout: 40_000 });
  lab.open("go");
  for (const id of ids) await clients[0].reaches(id, "COMPLETED");
  expect(afterwards()).toHaveLength(16);
  expect(peakOf(afterwards())).toBe(2);
});

test("2,000 items cost about ten times what 200 do, and three workers keep to the limit", async () => {
  const lab = install(1, await startRedis());
  const admin = lab.inspect();
  await times(3, lab.worker);
  const clients = await lab.clients("mapper");
  async function map(items: number, client = clients[0]) {
    expect(artifactText(await client.send(forSkill("map", String(items))))).toBe(String(items));
  }

  // Each worker has one slot, so three maps at once are on three workers.
  await times(3, (n) => map(700, clients[n % 2]));
  expect(new Set(lab.allNotes().map(({ pid }) => pid)).size).toBe(3);

  const small = await redisCost(admin, () => map(200));
  const large = await redisCost(admin, () => map(2000));
  // A cost that grew with the square of the items would give 100.
  for (const key of ["commands", "bytesIn", "bytesOut"]) expect(large[key] / small[key], key).toBeLessThan(20);
  expect(lab.allNotes()).toHaveLength(2 * 4300);
  expect(peakOf(lab.allNotes())).toBe(12);
});
