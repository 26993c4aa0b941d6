import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { beforeAll, describe, expect, test } from "vitest";
import { defer, eventually } from "../support/index.ts";
import { collect, connect, WAYS } from "./official-clients.ts";
import { labAgent, startEverything } from "./server.ts";

const EXTENSION = "https://example.com/extensions/colour/v1";

let server;
const clients = {};

beforeAll(async () => {
  const lab = labAgent("lab", { extensions: [{ uri: EXTENSION }], inputModes: ["text/plain", "image/*"] });
  server = await startEverything([lab, labAgent("other")], { pushAllow: "127.0.0.1" });
  for (const way of WAYS) clients[way.name] = await connect(`${server.url}/agents/lab`, way);
});

async function startReceiver() {
  const received = [];
  const receiver = createServer(async (request, response) => {
    received.push({ token: request.headers["x-a2a-notification-token"], body: await json(request) });
    response.end();
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  defer(() => receiver.close().closeAllConnections());
  return { received, url: `http://127.0.0.1:${receiver.address().port}/` };
}

describe.each(WAYS)("the official client on $name", ({ name, version, transport }) => {
  let client;
  beforeAll(() => {
    client = clients[name];
  });

  test("sends, and reads the task back", async () => {
    const task = await client.send("héllo 🌍");
    expect(task).toMatchObject({ kind: "task", state: "completed", text: "héllo 🌍" });
    expect(await client.get(task.id)).toEqual(task);
  });

  test("sends without waiting", async () => {
    expect(await client.send("hello", { blocking: false })).toMatchObject({ kind: "task", state: "submitted" });
  });

  test("gets a direct reply", async () => {
    expect(await client.send("reply")).toMatchObject({ kind: "message", said: "Hello" });
  });

  test("gets the bytes of a file back", async () => {
    const file = randomBytes(1000);
    expect(client.fileOf(await client.send("", { file })).equals(file)).toBe(true);
  });

  test("streams the task, its chunks in order, and its end", async () => {
    const events = await collect(client.stream("chunks 5"));
    expect(events[0]).toMatchObject({ kind: "task", state: "submitted" });
    expect(events.map(({ text }) => text).join("")).toBe("0 1 2 3 4 ");
    expect(events.at(-1)).toMatchObject({ kind: "statusUpdate", state: "completed" });
    expect(events.at(-1).native.final).toBe(version === "0.3" ? true : undefined);
  });

  test("is asked, and answers", async () => {
    const asked = (await collect(client.stream("ask"))).at(-1);
    expect(asked).toMatchObject({ state: "input-required", said: "Which colour?" });
    const done = await client.send("teal", { taskId: asked.id });
    expect(done).toMatchObject({ id: asked.id, contextId: asked.contextId, state: "completed", text: "teal" });
    expect(done.historyLength).toBe(3);
    expect((await client.get(done.id, 1)).historyLength).toBe(1);
  });

  test("resumes after the event that it names", async () => {
    const events = await collect(client.stream("chunks 5"));
    const cursor = events[0].native.metadata.longhaul.lastEventId + 3;
    const options = { serviceParameters: { "Last-Event-ID": String(cursor) } };
    expect(await collect(client.subscribe(events[0].id, options))).toEqual(events.slice(4));
  });

  test("activates the extensions that the agent has, and no others", async () => {
    const header = version === "1.0" ? "A2A-Extensions" : "X-A2A-Extensions";
    const options = { serviceParameters: { [header]: `https://example.com/unknown, ${EXTENSION}` } };
    expect((await client.send("extensions", {}, options)).text).toBe(EXTENSION);
  });

  test("reads the extended card", async () => {
    const { skills, capabilities } = await client.extendedCard();
    expect(skills.map(({ id }) => id)).toEqual(["main", "hidden"]);
    expect(capabilities.streaming).toBe(true);
  });

  // The proto of 0.3 has no such field.
  test.runIf(version === "1.0" || transport === "JSONRPC")("refers to an earlier task", async () => {
    const { id } = await client.send("hello");
    expect((await client.send("references", { referenceTaskIds: [id, randomUUID()] })).text).toBe(id);
  });

  // The 0.3 client has no such method.
  test.runIf(version === "1.0")("lists tasks, a page at a time", async () => {
    const contextId = randomUUID();
    const done = await client.send("hello", { contextId });
    const asked = await client.send("ask", { contextId });
    const first = await client.list({ contextId, pageSize: 1 });
    expect(first).toMatchObject({ tasks: [{ id: asked.id }], totalSize: 2 });
    const second = await client.list({ contextId, pageSize: 1, pageToken: first.nextPageToken });
    expect(second).toMatchObject({ tasks: [{ id: done.id }], nextPageToken: "" });
    const statusTimestampAfter = asked.native.status.timestamp;
    const waiting = await client.list({ contextId, status: "TASK_STATE_INPUT_REQUIRED", statusTimestampAfter });
    expect(waiting.tasks.map(({ id }) => id)).toEqual([asked.id]);
  });

  // A 0.3 card cannot say which agent is meant on the shared gRPC port.
  test.runIf(name !== "0.3 GRPC")("reaches an agent other than the default one", async () => {
    const other = await connect(`${server.url}/agents/other`, { version, transport });
    const { id } = await other.send("hello");
    expect((await other.get(id)).state).toBe("completed");
    await expect(client.get(id)).rejects.toThrow(/no task|not found/i);
  });

  test("sets, reads and deletes webhooks, and is called in its own version", async () => {
    const { url, received } = await startReceiver();
    const { id } = await client.send("ask", { webhook: { id: "inline", url, token: "first" } });
    const webhook = { id: "later", url, token: "second" };
    expect(await client.setWebhook(id, webhook)).toMatchObject(webhook);
    expect(await client.getWebhook(id, "later")).toMatchObject(webhook);
    await client.setWebhook(id, { id: "dropped", url, token: "third" });
    await client.deleteWebhook(id, "dropped");
    await client.deleteWebhook(id, "dropped");
    await expect(client.getWebhook(id, "dropped")).rejects.toThrow();
    expect((await client.listWebhooks(id)).map((config) => config.id).sort()).toEqual(["inline", "later"]);

    await client.send("teal", { taskId: id });
    const end =
      version === "1.0"
        ? { statusUpdate: { taskId: id, status: { state: "TASK_STATE_COMPLETED" } } }
        : { kind: "task", id, status: { state: "completed" } };
    for (const token of ["first", "second"]) {
      await eventually(() => expect(received.findLast((call) => call.token === token)?.body).toMatchObject(end));
    }
  });

  test("throws its own error for each refusal", async () => {
    const nameOf = (promise) =>
      promise.then(
        () => "no error",
        (error) => error.constructor.name,
      );
    const { id } = await client.send("hello");
    expect(await nameOf(client.get(randomUUID()))).toMatch(/TaskNotFound/);
    expect(await nameOf(client.send("hello", { taskId: randomUUID() }))).toMatch(/TaskNotFound/);
    expect(await nameOf(client.cancel(id))).toMatch(/TaskNotCancelable/);
    // The 0.3 client has a class only for some pairs of error and method, so these go by their words.
    await expect(collect(client.subscribe(randomUUID()))).rejects.toThrow(/no task|not found/i);
    await expect(collect(client.subscribe(id))).rejects.toThrow(/is completed|not supported|unsupported/i);
    await expect(client.send("again", { taskId: id })).rejects.toThrow(/completed|not supported|unsupported/i);
    await expect(client.send("hello", { parts: [] })).rejects.toThrow(/Invalid parameters/);
  });

  test("has its task read, followed, answered and canceled on every other way", async () => {
    for (const { name: otherName } of WAYS) {
      const other = clients[otherName];
      const [answered, canceled] = await Promise.all([client.send("ask"), client.send("ask")]);
      expect(await other.get(answered.id)).toMatchObject({ state: "input-required", said: "Which colour?" });

      const [toAnswer, toCancel] = [other.subscribe(answered.id), client.subscribe(canceled.id)];
      for (const stream of [toAnswer, toCancel]) expect((await stream.next()).value.kind).toBe("task");
      await other.send(otherName, { taskId: answered.id });
      expect((await other.cancel(canceled.id)).state).toBe("canceled");

      expect((await collect(toAnswer)).slice(-2)).toMatchObject([{ text: otherName }, { state: "completed" }]);
      expect(await collect(toCancel)).toMatchObject([{ kind: "statusUpdate", state: "canceled" }]);
      expect(await client.get(answered.id)).toMatchObject({ state: "completed", text: otherName });
    }
  });
});
