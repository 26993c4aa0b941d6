import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { counted, expectOneHistory, foldText, forSkill, statesOf, times } from "../support/agent-client.ts";
import { artifactText, eventually, postRpc, startRedis, type TestRedis, userMessage } from "../support/index.ts";
import { createLab } from "../support/lab.ts";

const OUTAGES = [
  { how: "killed", begin: (redis: TestRedis) => redis.kill(), end: (redis: TestRedis) => redis.restart() },
  {
    how: "frozen",
    begin: (redis: TestRedis) => redis.signal("SIGSTOP"),
    end: (redis: TestRedis) => redis.signal("SIGCONT"),
  },
];

const statusOf = async (url: string) => (await fetch(url)).status;

test.concurrent.for(OUTAGES)(
  "with Redis $how a send gets 503, and then all goes on with no restart",
  async ({ begin, end }) => {
    const redis = await startRedis();
    const lab = createLab(redis);
    const [gateway, fanout] = await Promise.all([lab.gatewayProcess(), lab.fanoutProcess(), lab.worker()]);
    const { demo } = gateway;
    const { id: asking } = await demo.send(userMessage("ask"));
    const { frames, ended } = await demo.stream(userMessage("chunks 100 50"));
    await eventually(() => frames.length > 5);

    await begin(redis);
    const message = userMessage("sent twice");
    const sentAt = Date.now();
    const [send, subscribe, ...health] = await Promise.all([
      postRpc(demo.url, "SendMessage", { message }),
      fetch(`${fanout.url}/agents/demo/tasks/${asking}:subscribe`),
      ...[gateway, fanout].flatMap(({ url }) => [statusOf(`${url}/healthz`), statusOf(`${url}/readyz`)]),
    ]);
    expect(Date.now() - sentAt).toBeLessThan(15_000);
    for (const { status, headers } of [send, subscribe])
      expect([status, headers.get("Retry-After")]).toEqual([503, "1"]);
    expect(await send.json()).toMatchObject({
      id: 1,
      error: { message: expect.stringContaining("cannot be reached") },
    });
    expect(health).toEqual([200, 503, 200, 503]);

    await end(redis);
    for (const { url } of [gateway, fanout]) await eventually(async () => (await statusOf(`${url}/readyz`)) === 200);
    expect(artifactText(await demo.send(message))).toBe("sent twice");
    expect(artifactText(await demo.answer(asking, "back"))).toBe("back");
    expectOneHistory(await ended, "COMPLETED");
    expect(foldText(frames)).toEqual({ output: counted(100) });
    expect(await demo.count()).toBe(3);
  },
);

test.concurrent.for(OUTAGES)(
  "with Redis $how for longer than a lease, healthy workers keep their tasks",
  async ({ begin, end }) => {
    const redis = await startRedis();
    const lab = createLab(redis);
    const [gateway] = await Promise.all([lab.gateway(), lab.worker(), lab.worker()]);
    const ids = await times(10, () => gateway.lab.start(forSkill("steps", "go")));
    await Promise.all(ids.map((id) => lab.noted(id, "two")));

    await begin(redis);
    await delay(8000);
    await end(redis);
    // Long enough for every lapsed lock to be noticed.
    await delay(8000);
    lab.open("go");

    for (const id of ids) {
      await gateway.lab.reaches(id, "COMPLETED");
      expect(statesOf(await gateway.lab.log(id))).toEqual(["SUBMITTED", "WORKING", "COMPLETED"]);
      expect(lab.notes(id).map(({ what }) => what)).toEqual(["one", "two", "three"]);
    }
  },
);

test.concurrent("a worker that gets SIGTERM while Redis is down exits, and another finishes its task", async () => {
  const redis = await startRedis();
  const lab = createLab(redis);
  const [gateway, worker] = await Promise.all([lab.gateway(), lab.worker({ env: { LONGHAUL_SHUTDOWN_GRACE: "1s" } })]);
  const id = await gateway.lab.start(forSkill("steps", "go"));
  await lab.noted(id, "two");

  await redis.kill();
  expect(await worker.stop()).toBe(0);
  await redis.restart();
  lab.open("go");
  await lab.worker();
  expect(artifactText(await gateway.lab.reaches(id, "COMPLETED"))).toBe("one two three ");
});
