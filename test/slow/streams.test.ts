import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import {
  AgentClient,
  counted,
  expectOneHistory,
  foldText,
  forSkill,
  statesOf,
  times,
} from "../support/agent-client.ts";
import { readSse, startRedis, userMessage } from "../support/index.ts";
import { createLab } from "../support/lab.ts";
import { startProxy } from "../support/proxy.ts";

let lab: ReturnType<typeof createLab>;
let gateway: Awaited<ReturnType<typeof lab.gatewayProcess>>;
beforeAll(async () => {
  lab = createLab(await startRedis());
  [gateway] = await Promise.all([lab.gatewayProcess(), lab.worker()]);
});

const residentMegabytes = (pid: number) => Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;

test("heartbeats hold a stream open through 10 s of silence, behind a proxy that cuts it after 3 s", async () => {
  const proxy = await startProxy(gateway, { idleMs: 3000 });
  const reading = await new AgentClient(`${proxy.url}/agents/demo`).stream(userMessage("sleep 10"));
  expectOneHistory(await reading.ended, "COMPLETED");
  expect(reading.heartbeats()).toBeGreaterThanOrEqual(3);
});

test("readers that stop reading during 50 MB cost little memory, hold nobody up, and can catch up", async () => {
  const id = await gateway.lab.start(forSkill("flood", "flood"));
  const stalled = await times(20, async () => {
    const request = get(`${gateway.lab.url}/tasks/${id}:subscribe`, { headers: { "Last-Event-ID": "0" } });
    return (await once(request, "response"))[0];
  });
  const before = residentMegabytes(gateway.pid);
  lab.open("flood");

  const frames = await gateway.lab.log(id);
  expectOneHistory(frames, "COMPLETED");
  expect(foldText(frames).output).toHaveLength(50_000_000);
  // Buffering for the stalled readers would take 1,000 MB.
  expect(residentMegabytes(gateway.pid) - before).toBeLessThan(300);

  const [late, ...others] = stalled;
  for (const response of others) response.destroy();
  const caughtUp = await readSse(new Response(Readable.toWeb(late), { headers: late.headers }));
  expect(caughtUp.map((event) => Number(event.id))).toEqual(frames.map((frame) => frame.id));
});

test("ten times the chunks cost about ten times the bytes and the time", async () => {
  async function measure(count: number) {
    const startedAt = performance.now();
    const frames = await (await gateway.demo.stream(userMessage(`chunks ${count}`))).ended;
    const milliseconds = performance.now() - startedAt;
    expect(foldText(frames)).toEqual({ output: counted(count) });
    return { milliseconds, bytes: JSON.stringify(frames).length };
  }
  const small = [];
  const large = [];
  for (let round = 0; round < 5; round++) {
    small.push(await measure(1000));
    large.push(await measure(10_000));
  }
  const best = (runs: { milliseconds: number }[]) => Math.min(...runs.map((run) => run.milliseconds));
  expect(large[0].bytes / small[0].bytes).toBeLessThan(11);
  expect(best(large) / best(small)).toBeLessThan(40);
});

test("when cancel races completion on 200 tasks, the reply, the stream and GetTask agree on one ending", async () => {
  const { demo } = await lab.gateway();
  const endings = new Set<string>();
  // The step's length follows the outcomes, so that on any machine the cancels fall around the task's end.
  let stepMs = 20;
  for (let round = 0; round < 20; round++) {
    await times(10, async (index) => {
      const id = await gateway.demo.start(userMessage(`steps 1 ${index === 0 ? 60_000 : stepMs}`));
      const { ended } = await gateway.demo.subscribe(id, 0);
      // The first cancel is sure to win, and the last to lose.
      await (index === 9 ? ended : delay(index * 5));
      const reply = await demo.cancel(id).catch((error) => error);

      const frames = await ended;
      const ending = reply instanceof Error ? "COMPLETED" : "CANCELED";
      expectOneHistory(frames, ending);
      const task = await demo.get(id);
      expect(statesOf([{ task }])).toEqual([ending]);
      expect(task.metadata.longhaul.lastEventId).toBe(frames.length);
      expect(reply).toMatchObject(ending === "CANCELED" ? task : { code: -32002 });
      endings.add(ending);
      stepMs = Math.max(1, stepMs + (ending === "CANCELED" ? -5 : 5));
    });
  }
  expect(endings.size).toBe(2);
});
