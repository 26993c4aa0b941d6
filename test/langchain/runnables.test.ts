import { JsonOutputParser } from "@langchain/core/output_parsers";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import { createAgent, createMiddleware, humanInTheLoopMiddleware, tool } from "langchain";
import { createClient } from "longhaul/client";
import { agentTool, fromRunnable, messagesOf } from "longhaul/langchain";
import { createLonghaul } from "longhaul/server";
import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { defer, startRedis } from "../support/index.ts";
import { agentOf, harnessOf, modelOf } from "./support.ts";

let redis;
beforeAll(async () => {
  redis = await startRedis();
});

const description = "A skill";
const skillOf = (runnable, options?) => agentOf("main", fromRunnable(runnable, { description, ...options }));

/** Calls these tools, then reports what they gave. */
const usesTools =
  (...toolCalls) =>
  ({ messages }) => {
    const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    return results.length === 0 ? { text: "One moment", toolCalls } : `Got ${results.join(" and ")}`;
  };

async function serve(agents) {
  const longhaul = await createLonghaul({ redisUrl: redis.url, prefix: crypto.randomUUID(), logLevel: "silent" });
  defer(() => longhaul.close());
  await longhaul.startWorker(agents);
  const { url } = await longhaul.startGateway({ port: 0 });
  return createClient(`${url}/agents/main`);
}

test.each([
  [
    "a chain",
    (model) => skillOf(ChatPromptTemplate.fromTemplate("On {text}").pipe(model), { toInput: ({ text }) => ({ text }) }),
  ],
  ["an agent", (model) => skillOf(createAgent({ model }))],
])("%s streams each token once, and its usage is added up", async (_, agentWith) => {
  const { model } = await modelOf(() => "Tea is good");
  const client = await serve([agentWith(model)]);
  const stream = client.stream("tea");
  const chunks = [];
  for await (const { event } of stream) if (event.artifactUpdate) chunks.push(event.artifactUpdate);
  expect(chunks.map(({ artifact }) => artifact.parts[0].text)).toEqual(["Tea ", "is ", "good", ""]);
  expect(chunks.at(-1).lastChunk).toBe(true);

  expect((await client.getTask(chunks[0].taskId)).metadata.longhaul.usage).toMatchObject({ outputTokens: 3 });
});

test("a chain takes its skill's input, gives data under an output schema, and says when it needs one", async () => {
  const { model } = await modelOf(({ user }) => JSON.stringify({ about: user }));
  const chain = ChatPromptTemplate.fromTemplate("{topic}!").pipe(model).pipe(new JsonOutputParser());
  const input = z.object({ topic: z.string() });
  const send = async (options) => (await harnessOf(redis, skillOf(chain, options))).send({ data: { topic: "tea" } });
  expect((await send({ input, output: z.object({ about: z.string() }) })).result).toEqual({ about: "tea!" });
  expect((await send({ input })).message).toMatch(/needs an `output` schema/);
});

test("a chat model gets the conversation, and a crash leaves one answer", async () => {
  const { model, prompts } = await modelOf(({ messages }) => `Answer ${messages.length}`);
  const harness = await harnessOf(redis, skillOf(model));
  harness.crashAt("run", "before-record");
  const first = await harness.send("Hello");
  expect(first.result).toBe("Answer 1");
  await harness.send([{ text: "And this?" }, { raw: "AAAA", mediaType: "image/png" }], { contextId: first.contextId });
  expect(prompts.at(-1).messages.map(({ role, content }) => `${role}: ${content}`)).toEqual([
    "user: Hello",
    "assistant: Answer 1",
    "user: And this?",
  ]);
  const second = await harness.send({ data: { n: 1 } }, { contextId: first.contextId });
  expect([second.result, prompts.at(-1).user]).toEqual(["Answer 5", '{"n":1}']);
});

test("an agent calls agents as tools in parallel, their questions go up, and a crash repeats no call", async () => {
  const started = [];
  const stock = agentOf("stock", {
    description,
    input: z.object({ item: z.string() }),
    async run(ctx, { item }) {
      await ctx.step("note", () => void started.push(item));
      return item === "tea" ? { left: 3 } : (await ctx.ask("kind", "Which coffee?")).text;
    },
  });
  const { model, prompts } = await modelOf(
    usesTools(...["tea", "coffee"].map((item) => ({ name: "stock", arguments: { item } }))),
  );
  const tools = [agentTool("stock", { name: "stock", description, schema: z.object({ item: z.string() }) })];
  const harness = await harnessOf(redis, [skillOf(createAgent({ model, tools })), stock]);
  harness.crashAt("run/tools", "after-record");

  const sent = await harness.send("What is left?", { agent: "main" });
  expect(sent.message).toBe("Which coffee?");
  expect((await harness.answer(sent, "mocha")).result).toBe('Got {"left":3} and mocha');
  expect(started.toSorted()).toEqual(["coffee", "tea"]);
  expect(prompts).toHaveLength(2);
});

test("an agent calls an agent as a tool when the provider's id of the call has thousands of characters", async () => {
  const { model } = await modelOf(usesTools({ name: "stock", arguments: { message: "Tea" } }));
  const longIds = createMiddleware({
    name: "longIds",
    async wrapModelCall(request, handler) {
      const answer = await handler(request);
      for (const call of answer.tool_calls) call.id += "x".repeat(3000);
      return answer;
    },
  });
  const tools = [agentTool("stock", { name: "stock", description })];
  const main = skillOf(createAgent({ model, tools, middleware: [longIds] }));
  const harness = await harnessOf(redis, [main, agentOf("stock", () => "3 boxes")]);

  const sent = await harness.send("What is left?", { agent: "main" });
  expect(sent).toMatchObject({ state: "completed", result: "Got 3 boxes" });
});

test("the human-in-the-loop middleware asks an operator about each tool call", async () => {
  const paid = [];
  const pay = tool(({ to }) => `paid ${paid.push(to)}`, {
    name: "pay",
    description,
    schema: z.object({ to: z.string() }),
  });
  const { model } = await modelOf(usesTools(...["Ada", "Bob"].map((to) => ({ name: "pay", arguments: { to } }))));
  const middleware = [humanInTheLoopMiddleware({ interruptOn: { pay: true } })];
  const harness = await harnessOf(redis, skillOf(createAgent({ model, tools: [pay], middleware })));

  const sent = await harness.send("Pay them");
  expect(sent.state).toBe("paused");
  expect(sent.waits.map(({ prompt }) => prompt)).toEqual(['Run pay with {"to":"Ada"}?', 'Run pay with {"to":"Bob"}?']);
  await harness.approve(sent);
  expect((await harness.approve(sent)).result).toBe("Got paid 1 and paid 2");

  const second = await harness.send("Pay them again");
  await harness.decline(second, { note: "not twice" });
  expect((await harness.decline(second, { note: "no" })).result).toMatch(/not twice/);
  expect(paid).toEqual(["Ada", "Bob"]);
});

test("an agent's result is its last message, as middleware left it, or its structured response", async () => {
  const { model } = await modelOf(({ tools }) =>
    tools[0] ? { toolCalls: [{ name: tools[0], arguments: { n: 7 } }] } : "rough",
  );
  const polish = createMiddleware({
    name: "polish",
    afterModel: () => ({ messages: [{ role: "assistant", content: "polished" }] }),
  });
  const polished = await harnessOf(redis, skillOf(createAgent({ model, middleware: [polish] })));
  expect((await polished.send("go")).result).toBe("polished");

  const output = z.object({ n: z.number() });
  const structured = await harnessOf(redis, skillOf(createAgent({ model, responseFormat: output }), { output }));
  expect((await structured.send("go")).result).toEqual({ n: 7 });
});

test("a tool with a client works outside a task and hands questions to the model, and one without says what it needs", async () => {
  const client = await serve([
    agentOf("main", async (ctx) => `${ctx.text} for ${(await ctx.ask("who", "For whom?")).text}`),
  ]);
  const order = agentTool(client, { name: "order", description });
  const [, replyToTask] = (await order.invoke({ message: "Tea" })).match(/For whom\?[^"]*"(.+)"/);
  expect(await order.invoke({ message: "Ada", replyToTask })).toBe("Tea for Ada");

  await expect(agentTool("main", { name: "order", description }).invoke({ message: "Tea" })).rejects.toThrow(
    /give agentTool a client/,
  );
});

test("an uploaded file reaches the model as bytes, up to a limit, and another's URL as it is", async () => {
  let blocks;
  const client = await serve([
    agentOf("main", async (ctx) => {
      blocks = (await messagesOf(ctx))[0].contentBlocks;
    }),
  ]);
  const upload = (bytes) => client.upload(bytes, { filename: "a.png", mediaType: "image/png" });
  const url = "https://files.example/a.pdf";
  await client.send([await upload(Buffer.from("pixels")), { url }]);
  expect(blocks).toMatchObject([
    { type: "image", mimeType: "image/png", data: btoa("pixels") },
    { type: "file", url },
  ]);
  await expect(client.send(await upload(Buffer.alloc(10 * 1024 * 1024 + 1)))).rejects.toThrow("a.png is over 10 MiB");
});
