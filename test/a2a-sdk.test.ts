import { randomUUID } from "node:crypto";
import { Message, SendMessageRequest, Task } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { DefaultRequestHandler, InMemoryTaskStore, ServerCallContext } from "@a2a-js/sdk/server";
import { fromExecutor } from "longhaul/a2a-sdk";
import { createLonghaul } from "longhaul/server";
import { startHarness } from "longhaul/testing";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { forever, gate } from "./engine/harness.ts";
import { card, TravelExecutor } from "./fixtures/sdk-executor.ts";
import { defer, eventually, fixture, startRedis, startWorker } from "./support/index.ts";

let redis;
beforeAll(async () => {
  redis = await startRedis();
});

async function onLonghaul(executor) {
  const prefix = randomUUID();
  const longhaul = await createLonghaul({ redisUrl: redis.url, prefix, logLevel: "silent" });
  defer(() => longhaul.close());
  await longhaul.startWorker([fromExecutor(executor, card)]);
  const { url } = await longhaul.startGateway({ port: 0 });
  return new ClientFactory().createFromUrl(`${url}/agents/travel-agent/`);
}

function onOfficialServer(executor) {
  const handler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  const call = (method) => (request) => handler[method](request, new ServerCallContext({ requestedVersion: "1.0" }));
  return { sendMessage: call("sendMessage"), cancelTask: call("cancelTask") };
}

async function harnessOf(agent) {
  const harness = await startHarness(agent, { redisUrl: redis.url });
  defer(harness.close);
  return harness;
}

function send(server, text, fields = {}, configuration = {}) {
  const message = { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }], ...fields };
  return server.sendMessage(SendMessageRequest.fromJSON({ message, configuration }));
}

function summary(task) {
  const { status, artifacts = [] } = Task.toJSON(task);
  const content = (parts) => parts.map(({ text, data }) => text ?? JSON.stringify(data)).join("");
  return {
    state: status.state,
    says: status.message && content(status.message.parts),
    artifacts: artifacts.map(({ artifactId, name, parts }) => [artifactId, name, content(parts)]),
  };
}

const planned = {
  state: "TASK_STATE_COMPLETED",
  says: "plan,Thinking,Where to?,Oslo | plan,price | 7",
  artifacts: [
    ["plan", "The plan", "Trip: Oslo, by train"],
    ["price", "The price", '{"euros":80}'],
  ],
};

describe.each([
  ["the official server", onOfficialServer],
  ["Longhaul", onLonghaul],
])("one executor on %s", (_, serve) => {
  let hanging = gate();
  const executor = new TravelExecutor((what) => what === "hang" && hanging.open());
  let server;
  beforeAll(async () => {
    server = await serve(executor);
  });

  test("replies with a message", async () => {
    expect(Message.toJSON(await send(server, "hello"))).toMatchObject({ role: "ROLE_AGENT", parts: [{ text: "Hi!" }] });
  });

  test("asks, sees its task on the next turn, and appends to and replaces artifacts", async () => {
    const asked = await send(server, "plan");
    expect(summary(asked)).toMatchObject({ state: "TASK_STATE_INPUT_REQUIRED", says: "Where to?" });
    expect(summary(await send(server, "Oslo", { taskId: asked.id }))).toEqual(planned);
  });

  test("asks for credentials, and gets the tasks that a later message cites", async () => {
    const other = await send(server, "REJECTED");
    const asked = await send(server, "log in");
    expect(summary(asked)).toMatchObject({ state: "TASK_STATE_AUTH_REQUIRED", says: "Log in first." });
    const done = await send(server, "cite", { taskId: asked.id, referenceTaskIds: [other.id] });
    expect(summary(done)).toMatchObject({ state: "TASK_STATE_COMPLETED", says: "Cited 1" });
  });

  test.each(["FAILED", "REJECTED", "CANCELED"])("ends its task as %s", async (state) => {
    expect(summary(await send(server, state))).toEqual({
      state: `TASK_STATE_${state}`,
      says: "No trip today.",
      artifacts: [],
    });
  });

  test("fails its task by throwing", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    defer(() => logged.mockRestore());
    expect(summary(await send(server, "throw")).state).toBe("TASK_STATE_FAILED");
  });

  test("hears of a cancel", async () => {
    hanging = gate();
    const { id } = await send(server, "hang", {}, { returnImmediately: true });
    await hanging.opened;
    expect(summary(await server.cancelTask({ id })).state).toBe("TASK_STATE_CANCELED");
    await eventually(() => expect(executor.canceled).toEqual([id]));
  });
});

test("the card is the executor's own", async () => {
  expect(await (await onLonghaul(new TravelExecutor())).getAgentCard()).toMatchObject({
    name: "Travel Agent",
    description: "Plans trips.",
    version: "2.1.0",
    defaultInputModes: ["text/plain"],
    skills: [{ id: "plan", name: "Plan", tags: ["travel"] }, { id: "chat" }],
  });
});

test("a hand-over calls execute again, and is no cancel", async () => {
  const stalled = gate();
  const first = new TravelExecutor(() => {
    stalled.open();
    return forever();
  });
  const harness = await harnessOf(fromExecutor(first, card));
  const task = await harness.start("plan");
  await stalled.opened;
  await harness.deploy(fromExecutor(new TravelExecutor(), card));
  expect((await harness.answer(task, "Oslo")).artifacts["The plan"]).toBe("Trip: Oslo, by train");
  expect(first.canceled).toEqual([]);
});

test("a task that is published as finished ends, though the bus stays open", async () => {
  const execute = async ({ taskId: id, contextId }, bus) => {
    const artifacts = [{ artifactId: "answer", parts: [{ text: "42" }] }];
    const data = Task.fromJSON({ id, contextId, status: { state: "TASK_STATE_COMPLETED" }, artifacts });
    bus.publish({ kind: "task", data });
    await forever();
  };
  const harness = await harnessOf(fromExecutor({ execute }, card));
  expect(await harness.send("go")).toMatchObject({ state: "completed", artifacts: { answer: "42" } });
});

test("a deadline that passes cancels the executor", async () => {
  const hanging = gate();
  const executor = new TravelExecutor(hanging.open);
  const harness = await harnessOf(fromExecutor(executor, card, { deadline: "1d" }));
  const { id } = await harness.start("hang");
  await hanging.opened;
  await harness.skip("1d");
  expect((await harness.read({ id })).failure.code).toBe("deadline_exceeded");
  await eventually(() => expect(executor.canceled).toEqual([id]));
});

test("callers do not read a thrown error, and a mistake of the executor's is named", async () => {
  const broken = (name, execute) => fromExecutor({ execute }, card, { name });
  const harness = await harnessOf([
    fromExecutor(new TravelExecutor(), card),
    broken("silent", async () => {}),
    broken("garbled", async (_, bus) => bus.publish({ kind: "status-update" })),
  ]);
  const thrown = await harness.send("throw");
  expect(thrown.failure.cause).toBe("The secret is 42.");
  expect(JSON.stringify(thrown.a2a)).not.toContain("secret");
  expect((await harness.send("go", { agent: "silent" })).message).toMatch(/finished without a result/);
  expect((await harness.send("go", { agent: "garbled" })).message).toMatch(/"status-update" that is not valid/);
  expect(() => fromExecutor(TravelExecutor, card)).toThrow(/an instance, not the class/);
});

test("an executor that gets its credentials some other way carries on by itself", async () => {
  const granted = gate();
  const travel = new TravelExecutor();
  const execute = async (request, bus) => {
    await travel.execute(request, bus);
    await granted.opened;
    const userMessage = Message.fromJSON({ messageId: "m", role: "ROLE_USER", parts: [{ text: "REJECTED" }] });
    await travel.execute({ taskId: request.taskId, contextId: request.contextId, userMessage }, bus);
  };
  const server = await onLonghaul({ execute });
  const { id, status } = await send(server, "log in");
  expect(summary({ status }).state).toBe("TASK_STATE_AUTH_REQUIRED");
  granted.open();
  await eventually(async () => expect(summary(await server.getTask({ id })).state).toBe("TASK_STATE_REJECTED"));
});

test("an executor for 0.3 runs too, and may publish after it has returned", async () => {
  const execute = async ({ taskId, contextId, userMessage, task }, bus) => {
    const status = (state) => bus.publish({ kind: "status-update", taskId, contextId, status: { state }, final: true });
    if (!task) {
      bus.publish({ kind: "task", id: taskId, contextId, status: { state: "submitted" }, history: [userMessage] });
      return status("input-required");
    }
    setImmediate(() => {
      const parts = [
        { kind: "text", text: task.history.map(({ parts }) => `${parts[0].kind} ${parts[0].text}`).join() },
      ];
      bus.publish({ kind: "artifact-update", taskId, contextId, artifact: { artifactId: "echo", parts } });
      status("completed");
    });
  };
  const oldCard = { name: "Old", description: "", url: "http://127.0.0.1/", version: "1.0.0", skills: [] };
  const harness = await harnessOf(fromExecutor({ execute }, oldCard));
  const done = await harness.answer(await harness.send("one"), "two");
  expect(done).toMatchObject({ state: "completed", artifacts: { echo: "text one,text two" } });
});

test("when its worker is killed, the turn that was cut off runs again, and the output is clean", async () => {
  const prefix = randomUUID();
  const worker = (env) =>
    startWorker({ redis, args: [fixture("sdk-agent.ts")], env: { LONGHAUL_PREFIX: prefix, ...env } });
  const longhaul = await createLonghaul({ redisUrl: redis.url, prefix, logLevel: "silent" });
  defer(() => longhaul.close());
  const { url } = await longhaul.startGateway({ port: 0 });
  const doomed = await worker({ STALL_IN: "second turn" });
  const client = await new ClientFactory().createFromUrl(`${url}/agents/travel-agent/`);

  const { id } = await send(client, "plan");
  const answered = send(client, "Oslo", { taskId: id });
  await eventually(async () => expect(summary(await client.getTask({ id })).artifacts[0][2]).toBe("Trip: Oslo, "));
  await doomed.kill();
  const heir = await worker();
  expect(summary(await answered)).toEqual(planned);
  expect(heir.output().match(/midway.*/g)).toEqual(["midway through the second turn"]);
});
