import { randomBytes } from "node:crypto";
import { AgentError, createClient, TaskFailedError } from "longhaul/client";
import { beforeAll, describe, expect, test } from "vitest";
import { startRedis } from "../support/index.ts";
import { createLab } from "../support/lab.ts";
import { startProxy } from "../support/proxy.ts";
import { collect, counted, DIALECTS, deltas, QUICK } from "./support.ts";

let lab: ReturnType<typeof createLab>;
let url: string;

beforeAll(async () => {
  lab = createLab(await startRedis());
  [{ url }] = await Promise.all([lab.gateway(), lab.worker()]);
});

describe.each(DIALECTS)("on Longhaul in $protocolVersion over $binding", (dialect) => {
  const demo = (root = url) => createClient(`${root}/agents/demo`, { ...QUICK, ...dialect });

  test("text, a file and data come back as they were sent", async () => {
    const bytes = randomBytes(100_000);
    const file = new File([bytes], "résumé.pdf", { type: "application/pdf" });
    const reply = await demo().send(["héllo 👋", file, { data: { order: 7 } }]);
    expect(reply).toMatchObject({ state: "TASK_STATE_COMPLETED", text: "héllo 👋", data: { order: 7 } });
    expect(reply.artifacts[0].parts[1]).toMatchObject({ raw: bytes.toString("base64"), mediaType: "application/pdf" });
  });

  test("questions are answered with replyTo, and a later message goes on in the same context", async () => {
    const agent = demo();
    const first = await agent.send("ask 2");
    expect(first.question).toEqual({ id: "question 1", text: "Question 1 of 2: what is your answer?" });
    const second = await agent.stream("red", { replyTo: JSON.parse(JSON.stringify(first)) }).result();
    expect(second.question?.id).toBe("question 2");
    await expect(agent.send("late", { replyTo: first })).rejects.toBeInstanceOf(AgentError);
    const done = await agent.send("blue", { replyTo: second });
    expect(done).toMatchObject({ taskId: first.taskId, text: "red,blue" });

    const next = await agent.send("hello", { replyTo: done });
    expect(next.contextId).toBe(first.contextId);
    expect(next.taskId).not.toBe(first.taskId);
  });

  test("a stream that is cut again and again gives each event once", async () => {
    const proxy = await startProxy({ url });
    const stream = demo(proxy.url).stream("chunks 30 10");
    const updates = await collect(stream, ({ cursor = 0 }) => cursor % 7 === 0 && proxy.cutConnections());
    expect(updates.map(({ cursor }) => cursor)).toEqual(updates.map((_, index) => index + 1));
    expect(deltas(updates)).toBe(counted(30));
    const { taskId = "", artifacts } = await stream.result();
    expect(artifacts).toEqual((await demo().getTask(taskId)).artifacts);
  });

  test("a task can be started, canceled twice, and its failure is typed", async () => {
    const agent = demo();
    const { taskId = "" } = await agent.send("sleep 600", { wait: false });
    expect((await agent.cancel(taskId)).status.state).toBe("TASK_STATE_CANCELED");
    expect((await agent.cancel(taskId)).status.state).toBe("TASK_STATE_CANCELED");
    await expect(agent.attach(taskId).result()).rejects.toMatchObject({ code: "TASK_CANCELED", taskId });
    await expect(agent.getTask("no/such task")).rejects.toMatchObject({ code: "TASK_NOT_FOUND", status: 404 });
    await expect(collect(agent.stream("hi", { skill: "nope" }))).rejects.toMatchObject({ code: "INVALID_PARAMS" });
  });
});

test("a failed task throws from send and from the loop, with the agent's reason", async () => {
  const agent = createClient(`${url}/agents/demo/`);
  const error = await agent.send("fail").catch((thrown) => thrown);
  expect(error).toBeInstanceOf(TaskFailedError);
  expect(error).toMatchObject({ code: "TASK_FAILED", retryable: false, reply: { state: "TASK_STATE_FAILED" } });
  expect(error.message).toContain("as it was asked to");
  await expect(collect(agent.stream("fail"))).rejects.toBeInstanceOf(TaskFailedError);
});

test("a send whose reply is lost is retried, and makes one task", async () => {
  const proxy = await startProxy({ url });
  const agent = createClient(`${proxy.url}/agents/demo`, QUICK);
  const lost = proxy.loseReplyTo(/SendMessage/);
  const { taskId } = await agent.send("once", { contextId: "lost-reply" });
  await lost;
  expect((await agent.list({ contextId: "lost-reply" })).tasks.map(({ id }) => id)).toEqual([taskId]);
});

test("the caller's message id or key makes a second send the same request", async () => {
  const agent = createClient(`${url}/agents/demo`, { binding: "HTTP+JSON" });
  for (const options of [{ messageId: "mine" }, { idempotencyKey: "key" }]) {
    expect((await agent.send("a", options)).taskId).toBe((await agent.send("a", options)).taskId);
  }
  expect((await agent.send("b", { messageId: "mine" })).text).toBe("b");
  await expect(agent.send("b", { idempotencyKey: "key" })).rejects.toThrow(/other content/);
  expect((await agent.list({ pageSize: 1 })).tasks).toHaveLength(1);
});

test("a send outlasts the time for which the server holds it", async () => {
  const methods: string[] = [];
  const agent = createClient(`${url}/agents/lab`, {
    fetch(target, init) {
      const headers = new Headers(init.headers);
      if (headers.has("Prefer")) headers.set("Prefer", "wait=0");
      if (init.body) methods.push(JSON.parse(String(init.body)).method);
      if (headers.has("Last-Event-ID")) lab.open("held");
      return fetch(target, { ...init, headers });
    },
  });
  expect((await agent.send("held", { skill: "steps" })).text).toBe("one two three ");
  expect(methods).toEqual(["SendMessage", "SubscribeToTask"]);
});

test("attach starts with the output so far, and stops at a question", async () => {
  const agent = createClient(`${url}/agents/lab`);
  const left = agent.stream("attach", { skill: "steps" });
  let id = "";
  for await (const { taskId = "", text } of left) {
    id = taskId;
    if (text === "one two ") break;
  }
  await expect(left.result()).rejects.toMatchObject({ code: "STREAM_LOST", taskId: id });
  const updates = await collect(agent.attach(id), () => lab.open("attach"));
  expect(updates.map(({ delta }) => delta).filter(Boolean)).toEqual(["one two ", "three "]);
  expect((await agent.attach(id).result()).text).toBe("one two three ");

  const { taskId = "" } = await agent.send("", { skill: "ask", wait: false });
  expect((await agent.attach(taskId).result()).question?.text).toBe("Yes or no?");
});

test("the deltas of several turns add up to the text, and subscribe goes through all of them", async () => {
  const agent = createClient(`${url}/agents/lab`);
  let reply;
  let shown = "";
  for (const word of ["a", "b", "c"]) {
    const stream = agent.stream(word, { skill: "turns", replyTo: reply });
    shown += deltas(await collect(stream));
    reply = await stream.result();
  }
  expect([shown, reply.text]).toEqual(["a\nb\nc", "a\nb\nc"]);

  const all = await collect(agent.subscribe(reply.taskId, { cursor: 0 }));
  expect(all.at(-1)).toMatchObject({ event: { statusUpdate: { status: { state: "TASK_STATE_COMPLETED" } } } });
  expect(await collect(agent.subscribe(reply.taskId, { cursor: 3 }))).toEqual(all.slice(3));
  expect(await collect(agent.subscribe(reply.taskId, { cursor: all.length }))).toEqual([]);
  await expect(collect(agent.subscribe(reply.taskId, { cursor: 999 }))).rejects.toThrow(/has only/);
});

test("interleaved and replaced artifacts end as GetTask has them", async () => {
  const agent = createClient(`${url}/agents/lab`);
  const stream = agent.stream("", { skill: "interleave" });
  const updates = await collect(stream);
  const { taskId = "", artifacts, text } = await stream.result();
  expect([text, updates.at(-1)?.text]).toEqual(["x1 x2 x3 x4\nnew y", "x1 x2 x3 x4\nnew y"]);
  expect(artifacts).toEqual((await agent.getTask(taskId)).artifacts);
});

test("a mistyped name is an error, and does not reach the host's default agent", async () => {
  await expect(createClient(`${url}/agents/dmeo`).send("hi")).rejects.toMatchObject({ code: "AGENT_NOT_FOUND" });
});

test("a stream goes on when its gateway is killed and another takes its port", async () => {
  const first = await lab.gatewayProcess();
  const agent = createClient(`${first.url}/agents/lab`, QUICK);
  let replaced = false;
  const updates = await collect(agent.stream("killed", { skill: "steps" }), async ({ text }) => {
    if (text !== "one two " || replaced) return;
    replaced = true;
    await first.kill();
    lab.open("killed");
    void lab.gatewayProcess({ env: { LONGHAUL_PORT: new URL(first.url).port } });
  });
  expect(deltas(updates)).toBe("one two three ");
  expect(updates.map(({ cursor }) => cursor)).toEqual(updates.map((_, index) => index + 1));
  expect(lab.notes(updates[0].taskId ?? "", "two")).toHaveLength(1);
});
