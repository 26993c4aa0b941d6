import { GetTaskRequest, SendMessageRequest, StreamResponse, SubscribeToTaskRequest, Task } from "@a2a-js/sdk";
import { type Client, ClientFactory } from "@a2a-js/sdk/client";
import { EventSource } from "eventsource";
import { beforeAll, expect, test } from "vitest";
import { counted, expectOneHistory, type Frame, foldText, forSkill, statesOf } from "./support/agent-client.ts";
import { defer, eventually, fixture, startRedis, type TestRedis, userMessage } from "./support/index.ts";
import { createLab } from "./support/lab.ts";
import { startProxy } from "./support/proxy.ts";

let redis: TestRedis;
beforeAll(async () => {
  redis = await startRedis();
});

async function collect(events: AsyncIterable<StreamResponse>, frames: Frame[] = []) {
  for await (const event of events) frames.push(Object(StreamResponse.toJSON(event)));
  return frames;
}

const sendStreaming = (client: Client, message: object) =>
  client.sendMessageStream(SendMessageRequest.fromJSON({ message }));

function listen(url: string) {
  const source = new EventSource(url);
  const frames: Frame[] = [];
  let connections = 0;
  source.addEventListener("open", () => connections++);
  source.addEventListener("message", ({ lastEventId, data }) => {
    frames.push({ id: Number(lastEventId), ...JSON.parse(data) });
  });
  defer(() => source.close());
  return { frames, connections: () => connections, isClosed: () => source.readyState === source.CLOSED };
}

test.concurrent("the official client reads a whole letter across a killed worker and a person's answer", async () => {
  const lab = createLab(redis);
  const args = [fixture("refunds.ts")];
  const [gateway, doomed] = await Promise.all([
    lab.gatewayProcess(),
    lab.worker({ args, env: { STALL_AT_WORD: "10" } }),
  ]);
  const client = await new ClientFactory().createFromUrl(gateway.url);

  const frames: Frame[] = [];
  const firstTurn = collect(sendStreaming(client, userMessage("", { parts: [{ data: { orderId: "A-7" } }] })), frames);
  await eventually(() => expect(foldText(frames).letter).toContain("word9 "));
  const id = frames[0].task.id;
  const watched = collect(client.resubscribeTask(SubscribeToTaskRequest.fromJSON({ id })));
  const heir = await lab.worker({ args });
  await doomed.kill();

  await firstTurn;
  expect(frames.at(-1)?.statusUpdate?.status).toMatchObject({
    state: "TASK_STATE_INPUT_REQUIRED",
    message: { parts: [{ text: "Why do you want a refund?" }] },
  });
  const words = Array.from({ length: 20 }, (_, word) => `word${word} `).join("");
  expect(foldText(frames)).toEqual({ letter: `About order A-7: ${words}` });

  await collect(sendStreaming(client, userMessage("it broke", { taskId: id })), frames);
  const task = Object(Task.toJSON(await client.getTask(GetTaskRequest.fromJSON({ id }))));
  const letter = { letter: `About order A-7: ${words}We refund 250, since it broke.` };
  expect(foldText([{ task }])).toEqual(letter);
  expect(foldText(frames)).toEqual(letter);
  expect(foldText(await watched)).toEqual(letter);
  expect(statesOf(await watched)).toEqual(["WORKING", "INPUT_REQUIRED", "WORKING", "COMPLETED"]);
  expect(doomed.output()).toContain("loading A-7");
  expect(heir.output()).not.toContain("loading A-7");
});

test.concurrent("an EventSource resumes after a cut connection, and stops by itself at the end", async () => {
  const lab = createLab(redis);
  const [gateway] = await Promise.all([lab.gateway(), lab.worker()]);
  const proxy = await startProxy(gateway);
  const id = await gateway.lab.start(forSkill("steps", "go"));
  await lab.noted(id, "two");

  const source = listen(`${proxy.url}/agents/lab/tasks/${id}:subscribe`);
  await eventually(() => expect(foldText(source.frames).output).toBe("one two "));
  proxy.cutConnections();
  lab.open("go");

  await eventually(source.isClosed);
  expect(source.connections()).toBe(2);
  expectOneHistory(source.frames, "COMPLETED", source.frames[0].id);
  expect(foldText(source.frames)).toEqual({ output: "one two three " });
});

test.concurrent("an EventSource on a standalone fanout resumes on the next one when that is killed", async () => {
  const lab = createLab(redis);
  const [{ demo }, fanout] = await Promise.all([lab.gateway(), lab.fanoutProcess(), lab.worker()]);
  const id = await demo.start(userMessage("chunks 200 20"));

  const source = listen(`${fanout.url}/agents/demo/tasks/${id}:subscribe`);
  await eventually(() => source.frames.length > 5);
  await fanout.kill();
  await lab.fanoutProcess({ env: { LONGHAUL_PORT: new URL(fanout.url).port } });

  await eventually(source.isClosed, { timeout: 40_000 });
  expect(source.connections()).toBe(2);
  expectOneHistory(source.frames, "COMPLETED", source.frames[0].id);
  expect(foldText(source.frames)).toEqual({ output: counted(200) });
});
