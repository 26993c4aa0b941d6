import { defineAgent } from "longhaul";
import { createClient } from "longhaul/client";
import { createLonghaul } from "longhaul/server";
import { expect, test } from "vitest";
import { z } from "zod";
import { defer, startRedis } from "../support/index.ts";

const shop = defineAgent({
  name: "shop",
  description: "Under test.",
  skills: {
    refund: {
      description: "Refund",
      input: z.object({ orderId: z.string(), on: z.date().optional() }),
      async run(ctx, { orderId, on }) {
        await ctx.artifact("draft").write({ data: "not the result" });
        return { orderId, on, by: ctx.caller };
      },
    },
    same: { description: "Gives its input", input: z.unknown(), run: (_ctx, input) => input },
    search: {
      description: "Needs no input",
      input: z.object({ limit: z.int().default(10) }).prefault({}),
      run: (_ctx, { limit }) => limit,
    },
    shout: { description: "Shout", run: (ctx) => ctx.text.toUpperCase() },
    nothing: { description: "Nothing", run() {} },
    ask: { description: "Ask", run: async (ctx) => (await ctx.ask("a", "A?")).text + (await ctx.ask("b", "B?")).text },
    wait: { description: "Wait", run: (ctx) => ctx.sleep("long", "1h") },
    vault: { description: "Needs a scope", scopes: ["vault"], run: () => "open" },
  },
});

const redis = await startRedis();
async function open(options) {
  const longhaul = await createLonghaul({ redisUrl: redis.url, logLevel: "silent", port: 0, ...options });
  defer(() => longhaul.close());
  return longhaul;
}
const longhaul = await open({ authenticate: () => undefined });
await longhaul.startWorker([shop]);
const { url } = await longhaul.startGateway();
const ann = longhaul.client(shop, { as: { subject: "ann" } });

test("an app calls its agent as a user, and gets what the skill returned", async () => {
  const as = { subject: "ann", tenant: "acme", scopes: ["a"] };
  const { data } = await longhaul.client(shop, { as }).run("refund", { orderId: "7", on: new Date(0) });
  expect(data).toEqual({
    orderId: "7",
    on: "1970-01-01T00:00:00.000Z",
    by: { tenant: "acme", subject: "app:ann", roles: [], scopes: ["a"] },
  });
  expect((await ann.run("shout", ' "hi" ')).data).toBe(' "HI" ');
  expect((await ann.run("nothing")).data).toBeUndefined();
});

test.each([[" 12 "], ['"quoted"'], [""], [null], [0], [false], [[1, { a: null }]]])(
  "the input %j comes back as it went in",
  async (input) => expect((await ann.run("same", input)).data).toEqual(input),
);

test("a skill runs with no input if its schema needs no field, and is refused otherwise", async () => {
  expect((await ann.run("search")).data).toBe(10);
  await expect(ann.run("refund")).rejects.toThrow(/does not fit the skill "refund"/);
});

test("a user in process is held to ownership, scopes, schemas and their session's end", async () => {
  const { taskId } = await ann.run("shout", "mine");
  const as = (session) => longhaul.client(shop, { as: session });
  await expect(as({ subject: "bob" }).getTask(taskId)).rejects.toMatchObject({ code: "TASK_NOT_FOUND" });
  await expect(ann.run("vault")).rejects.toMatchObject({ code: "PERMISSION_DENIED" });
  await expect(ann.run("refund", { order: 7 })).rejects.toThrow("orderId");
  await expect(as({ subject: "ann", expiresAt: new Date(0) }).run("shout")).rejects.toThrow("session has expired");
  expect(() => as({ subject: undefined })).toThrow("subject");
  expect(() => longhaul.client(shop)).toThrow("The option `as`");
  expect(() => longhaul.client("shop", { as: { subject: "ann" } })).toThrow("defineAgent");
});

test("run answers questions with its function, and with none it names the task that waits", async () => {
  expect((await ann.run("ask", "", { answer: ({ text }) => text.toLowerCase() })).data).toBe("a?b?");
  const error = await ann.run("ask").catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "INPUT_REQUIRED", message: expect.stringContaining("A?") });
  expect((await ann.send("one", { taskId: error.taskId })).question.text).toBe("B?");
});

test("over HTTP, a token that the app made runs a skill as the same user", async () => {
  const { token } = await longhaul.createToken({ subject: "ann", agents: ["shop"], ttl: "5m" });
  const { taskId, data } = await createClient(`${url}/agents/shop`, { token }).run("refund", { orderId: "8" });
  expect(data.by.subject).toBe("app:ann");
  expect((await ann.getTask(taskId)).id).toBe(taskId);
});

test("streams and uploads work in process, and a link names the gateway", async () => {
  expect((await ann.stream("hi", { skill: "shout" }).result()).text).toBe("HI");
  expect(await (await fetch((await ann.upload(new Blob(["bytes"]))).url)).text()).toBe("bytes");
});

test("a call in process needs no listener, whatever the gateway asks of the network", async () => {
  const strict = await open({ publicUrl: "https://example.com/agents", requireHttps: true, apiKeys: true });
  expect((await strict.client(shop, { as: { subject: "ann" } }).run("shout", "hi")).data).toBe("HI");
});

test("an abort or a close ends the waiting at once, and not the task", async () => {
  await expect(ann.run("wait", "", { signal: AbortSignal.timeout(200) })).rejects.toThrow("timeout");

  const closing = await open({});
  const stream = closing.client(shop, { as: { subject: "ann" } }).stream("", { skill: "wait" });
  const { value: first } = await stream[Symbol.asyncIterator]().next();
  const ended = stream.result().catch((error) => error.code);
  await closing.close();
  expect(await ended).toBe("CLOSED");
  expect((await ann.cancel(first.taskId)).status.state).toBe("TASK_STATE_CANCELED");
});
