// What the official clients never send or never look at, as plain HTTP.
import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { artifactText, readSse, rpc, sendText, userMessage } from "../support/index.ts";
import { labAgent, startEverything } from "./server.ts";

const EXTENSION = "https://example.com/extensions/colour/v1";
const slow = { description: "Waits for an operator.", run: (ctx) => ctx.approval("go", "Go?") };
const server = await startEverything([
  labAgent("lab"),
  labAgent("picky", { protocolVersions: ["1.0"], extensions: [{ uri: EXTENSION, required: true }] }),
  labAgent("slow", { defaultSkill: "slow", skills: { slow } }),
]);
const lab = `${server.url}/agents/lab`;
const V1 = { "A2A-Version": "1.0" };

const post = (url, body, headers = {}) =>
  fetch(url, {
    method: "POST",
    redirect: "error",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
const envelope = (method, params) => ({ jsonrpc: "2.0", id: 1, method, params });
const json = async (responding) => (await responding).json();
const saying = (text, fields) => ({ message: userMessage(text, fields) });
const saying03 = (text, fields) => ({
  message: { kind: "message", messageId: randomUUID(), role: "user", parts: [{ kind: "text", text }], ...fields },
});

describe("the version", () => {
  test.each([
    ["a header with a patch number", "", { "A2A-Version": "1.0.7" }],
    ["the query", "?A2A-Version=1.0", {}],
    ["the method or the path alone", "", {}],
  ])("is 1.0 by %s", async (_, query, headers) => {
    const { result } = await json(post(lab + query, envelope("SendMessage", saying("hi")), headers));
    const { task } = await json(post(`${lab}/message:send${query}`, saying("hi"), headers));
    expect([result.task.status.state, task.status.state]).toEqual(Array(2).fill("TASK_STATE_COMPLETED"));
  });

  test.each([
    ["in a header", "/agents/lab", { "A2A-Version": "2.0" }],
    ["in the query", "/agents/lab?A2A-Version=0.2", {}],
    ["by the agent", "/agents/picky", {}],
  ])("is refused if it is not supported: %s", async (_, path, headers) => {
    const { error } = await json(post(server.url + path, envelope("message/send", saying03("hi")), headers));
    expect(error).toMatchObject({
      code: -32009,
      data: [{ reason: "VERSION_NOT_SUPPORTED", domain: "a2a-protocol.org" }],
    });
  });

  test("decides the card, unless the agent has only one", async () => {
    const card = (agent, headers) =>
      json(fetch(`${server.url}/agents/${agent}/.well-known/agent-card.json`, { headers }));
    expect(await card("lab")).toMatchObject({ url: lab, protocolVersion: expect.stringMatching(/^0\.3/) });
    expect((await card("lab")).supportedInterfaces[0].protocolVersion).toBe("1.0");
    for (const pure of [await card("lab", V1), await card("picky")]) {
      expect(pure).not.toHaveProperty("url");
      expect(pure).not.toHaveProperty("protocolVersion");
    }
  });
});

describe("in 1.0", () => {
  test.each(["/a2a", "/a2a/", "/agents/lab", "/agents/lab/"])("%s is served with no redirect", async (path) => {
    const { result } = await json(post(server.url + path, envelope("SendMessage", saying("hi")), V1));
    expect(artifactText(result.task)).toBe("hi");
  });

  test("a stream has no key of 0.3, its times are UTC, and each frame is an envelope on one line", async () => {
    const text = await (await post(lab, envelope("SendStreamingMessage", saying("a\nb")), V1)).text();
    const frames = [...text.matchAll(/^data: (.*)$/gm)].map(([, line]) => JSON.parse(line));
    expect(frames).toHaveLength(text.match(/^id: /gm).length);
    for (const frame of frames) expect(frame).toMatchObject({ jsonrpc: "2.0", id: 1, result: {} });
    expect(text).not.toMatch(/"(kind|final)"/);
    expect(frames.at(-1).result.statusUpdate.status.timestamp).toMatch(/^\d{4}-.*Z$/);
  });

  test("historyLength 0 leaves the history out, of a send too, and trims nothing that is stored", async () => {
    const { task } = await rpc(lab, "SendMessage", { ...saying("hi"), configuration: { historyLength: 0 } });
    expect(task.history ?? []).toEqual([]);
    expect((await rpc(lab, "GetTask", { id: task.id, historyLength: 0 })).history ?? []).toEqual([]);
    expect((await rpc(lab, "GetTask", { id: task.id })).history).toHaveLength(1);
  });

  test("a follow-up may leave out its context, and may not name another", async () => {
    const { id: taskId } = await sendText(lab, "ask", { contextId: "mine" });
    await expect(sendText(lab, "red", { taskId, contextId: "other" })).rejects.toMatchObject({ code: -32602 });
    expect(await sendText(lab, "red", { taskId })).toMatchObject({ id: taskId, contextId: "mine" });
  });

  test("Prefer: wait gives the task as it stands, and a task that does not wait for a message refuses one", async () => {
    const url = `${server.url}/agents/slow`;
    const { task } = await rpc(url, "SendMessage", saying("hi"), { headers: { Prefer: "wait=1" } });
    expect(task.status.state).toMatch(/SUBMITTED|WORKING/);
    await expect(sendText(url, "hurry", { taskId: task.id })).rejects.toMatchObject({ code: -32004, status: 200 });
  });

  test("a required extension must be asked for, and the answer names only known ones", async () => {
    const send = (headers) => post(`${server.url}/agents/picky`, envelope("SendMessage", saying("hi")), headers);
    expect((await json(send(V1))).error.code).toBe(-32008);
    const response = await send({ ...V1, "A2A-Extensions": `urn:example:unknown, ${EXTENSION}` });
    expect(response.headers.get("A2A-Extensions")).toBe(EXTENSION);
    expect(artifactText((await response.json()).result.task)).toBe("hi");
  });

  test.each([
    [{}, "application/json"],
    [{ "Content-Type": "application/a2a+json" }, "application/a2a+json"],
    [{ Accept: "application/a2a+json" }, "application/a2a+json"],
  ])("REST answers %j with %s", async (headers, type) => {
    const response = await post(`${lab}/message:send`, saying("hi"), headers);
    expect([response.status, response.headers.get("Content-Type").split(";")[0]]).toEqual([200, type]);
  });

  test("a body of another content type is refused before it is parsed", async () => {
    const send = (url) => fetch(url, { method: "POST", headers: { ...V1, "Content-Type": "text/plain" }, body: "{" });
    expect((await json(send(lab))).error.code).toBe(-32005);
    const rest = await send(`${lab}/message:send`);
    expect(rest.status).toBe(415);
    expect((await rest.json()).error).toMatchObject({ code: 415, details: [{ reason: "CONTENT_TYPE_NOT_SUPPORTED" }] });
  });

  test("REST subscribes and cancels with a JSON content type and no body", async () => {
    const { id } = await sendText(lab, "ask");
    const stream = await post(`${lab}/tasks/${id}:subscribe`, undefined, V1);
    const { status } = await json(post(`${lab}/tasks/${id}:cancel`, undefined, V1));
    expect(status.state).toBe("TASK_STATE_CANCELED");
    expect((await readSse(stream)).at(-1).data.statusUpdate.status).toEqual(status);
  });
});

describe("in 0.3", () => {
  test.each([
    ["hi", "completed"],
    ["ask", "input-required"],
  ])("only the last event of a stream is final: %s", async (text, state) => {
    const events = await readSse(await post(lab, envelope("message/stream", saying03(text))));
    const results = events.map(({ data }) => data.result);
    expect(results[0].kind).toBe("task");
    expect(results.filter(({ final }) => final)).toEqual([results.at(-1)]);
    expect(results.at(-1)).toMatchObject({ kind: "status-update", status: { state } });
  });

  test("a request with no id is answered", async () => {
    const answer = await json(post(lab, { ...envelope("message/send", saying03("hi")), id: undefined }));
    expect(answer).toMatchObject({ id: null, result: { kind: "task" } });
  });

  test.each([{ jsonrpc: "1.0" }, { method: undefined }, { id: {} }])("%o makes a request invalid", async (wrong) => {
    expect((await json(post(lab, { ...envelope("tasks/get", { id: "x" }), ...wrong }))).error.code).toBe(-32600);
  });

  test("a stream holds the error for an unknown task", async () => {
    const events = await readSse(await post(lab, envelope("tasks/resubscribe", { id: randomUUID() })));
    expect(events).toMatchObject([{ data: { error: { code: -32001 } } }]);
  });

  test("requests work as tutorials print them", async () => {
    const file = { uri: "https://example.com/a.png", mimeType: "image/png" };
    const message = { role: "user", parts: [{ kind: "file", file: { ...file, metadata: { width: 2 } } }], extra: 1 };
    const { result } = await json(post(lab, envelope("message/send", { message })));
    const read = await json(post(lab, envelope("tasks/get", { taskId: result.id })));
    expect(read.result.history).toMatchObject([{ messageId: expect.any(String) }]);
    expect(read.result.history[0].parts).toEqual([{ kind: "file", file, metadata: { width: 2 } }]);
  });

  test("REST has the shape of the proto", async () => {
    const message = { messageId: randomUUID(), role: "ROLE_USER", content: [{ text: "ask" }] };
    const { task } = await json(post(`${lab}/v1/message:send`, { message }));
    expect(task.history[0]).toMatchObject(message);
    expect((await json(post(`${lab}/v1/tasks/${task.id}:cancel`))).status.state).toBe("TASK_STATE_CANCELLED");
  });
});
