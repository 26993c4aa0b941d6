import { fileURLToPath } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { AgentClient } from "../support/agent-client.ts";
import { rpc, startDev, startRedis, userMessage } from "../support/index.ts";
import { connect } from "./official-clients.ts";

const file = { filename: "output.txt", mediaType: "text/plain" };
let agent;
let sleeper;

const send = (messageId, fields) => agent.send(userMessage("hello", { messageId, ...fields }));

beforeAll(async () => {
  const source = fileURLToPath(new URL("../../examples/conformance/agent.ts", import.meta.url));
  const { url } = await startDev({ redis: await startRedis(), args: [source, "--grpc-port", "0"] });
  agent = new AgentClient(`${url}/a2a`);
  sleeper = await agent.start(userMessage("hello", { messageId: "test-resubscribe-message-id-1" }));
  await agent.reaches(sleeper, "WORKING");
});

test.each([
  ["tck-input-required-1", "INPUT_REQUIRED", undefined],
  ["tck-artifact-text-1", "COMPLETED", { text: "Generated text content" }],
  ["tck-artifact-file-url-1", "COMPLETED", { ...file, url: expect.stringMatching(/^https:/) }],
  ["tck-artifact-file-1", "COMPLETED", { ...file, raw: btoa("Generated text content") }],
  ["tck-artifact-data-1", "COMPLETED", { data: { key: "value", count: 42 } }],
  ["tck-reject-task-1", "REJECTED", undefined],
  ["tck-other", "COMPLETED", undefined],
  ["other", "INPUT_REQUIRED", undefined],
])("%s ends in %s, as a first message and as a later one", async (messageId, state, part) => {
  const { id: taskId } = await send("first");
  for (const task of [await send(messageId), await send(messageId, { taskId })]) {
    expect(task.status.state).toBe(`TASK_STATE_${state}`);
    expect(task.artifacts?.flatMap(({ parts }) => parts)).toEqual(part && [part]);
  }
});

test("it replies with a message and no task", async () => {
  const message = userMessage("hello", { messageId: "tck-message-response-1" });
  expect(await rpc(agent.url, "SendMessage", { message })).toEqual({
    message: expect.objectContaining({ role: "ROLE_AGENT", parts: [{ text: "Direct message response" }] }),
  });
});

test("a repeated message is a new task, of any media type, and one with no id is refused", async () => {
  const parts = [{ raw: "AAAA", mediaType: "video/mp4" }];
  expect((await send("tck-same", { parts })).id).not.toBe((await send("tck-same", { parts })).id);
  const message = { role: "user", parts: [{ kind: "text", text: "hello" }] };
  const refusal = rpc(agent.url, "message/send", { message }, { headers: { "A2A-Version": "0.3" } });
  await expect(refusal).rejects.toMatchObject({ code: -32602 });
});

test.each(["1.0", "0.3"])("--grpc-port serves it over gRPC in %s", async (version) => {
  const client = await connect(new URL(agent.url).origin, { version, transport: "GRPC" });
  expect((await client.send("hello", { messageId: "tck-artifact-text" })).text).toBe("Generated text content");
});

test("the task for resubscribing works for ten seconds", async () => {
  const { status, metadata } = await agent.reaches(sleeper, "COMPLETED");
  const { createdAt } = await (await fetch(new URL(`/admin/tasks/${sleeper}`, agent.url))).json();
  expect(metadata.longhaul.lastEventId).toBe(3);
  expect(Date.parse(status.timestamp) - Date.parse(createdAt)).toBeGreaterThanOrEqual(10_000);
});
