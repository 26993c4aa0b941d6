import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, simulateReadableStream, stepCountIs, streamText, ToolLoopAgent, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { defineAgent } from "longhaul";
import { durable, stepOf } from "longhaul/ai-sdk";
import { startHarness } from "longhaul/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { serveStandIn } from "../../examples/common/stand-in.ts";
import { defer, startRedis } from "../support/index.ts";
import { serve } from "../support/serve.ts";

const redis = await startRedis();
const amount = z.object({ amount: z.number() });
const stopWhen = stepCountIs(10);

const modelAt = (baseURL) => createOpenAICompatible({ name: "test", baseURL, includeUsage: true })("any");

/** A model that gives these replies, one for each turn. `prompts` has the messages of each call that it got. */
async function scripted(...replies) {
  const prompts = [];
  const url = await serveStandIn(({ messages }) => {
    prompts.push(messages);
    return replies[messages.filter(({ role }) => role === "assistant").length];
  });
  const toolResults = () => prompts.at(-1).flatMap(({ role, content }) => (role === "tool" ? content : []));
  return { model: modelAt(url), prompts, toolResults };
}

const agentOf = (run, name = "loop") =>
  defineAgent({ name, description: "Under test.", skills: { main: { description: "Main.", run } } });

async function harnessFor(run, ...others) {
  const harness = await startHarness([agentOf(run), ...others], { redisUrl: redis.url });
  defer(() => harness.close());
  return harness;
}

const calling = (text, ...calls) => ({ text, toolCalls: calls.map(([name, args]) => ({ name, arguments: args })) });

const LOOPS = {
  generateText: async (settings) => (await generateText({ ...settings, prompt: "Go", stopWhen })).text,
  streamText: (settings) => streamText({ ...settings, prompt: "Go", stopWhen }).text,
  ToolLoopAgent: async (settings) => (await new ToolLoopAgent(settings).generate({ prompt: "Go" })).text,
};

test.each(Object.keys(LOOPS))(
  "%s asks, calls an agent and waits for approval, and no finished call is repeated",
  async (loop) => {
    const { model, prompts, toolResults } = await scripted(
      calling("One moment.", ["ask", {}], ["pay", { amount: 5 }], ["convert", {}]),
      calling("", ["pay", { amount: 500 }]),
      "All paid.",
    );
    const paid = [];
    const harness = await harnessFor(
      (ctx) => {
        const tools = {
          ask: tool({ inputSchema: z.object({}), execute: async () => (await ctx.ask("name", "Who?")).text }),
          convert: tool({
            inputSchema: z.object({}),
            execute: async () => (await ctx.call("rate", { agent: "rates" }, "EUR")).text,
          }),
          pay: tool({
            inputSchema: amount,
            needsApproval: ({ amount }) => amount > 100,
            execute: ({ amount }, call) => paid.push([amount, stepOf(call).idempotencyKey]) && `paid ${amount}`,
          }),
        };
        const toolOptions = { ask: { waits: true }, convert: { waits: true } };
        return ctx.scope("outer", () => LOOPS[loop](durable(ctx, "chat", { model, tools, toolOptions })));
      },
      agentOf(() => "1.1", "rates"),
    );
    harness.crashAt("outer/chat/model 1", "after-record");
    harness.crashAt("outer/chat/tool 4 pay", "before-record");

    const asked = await harness.send("Go", { agent: "loop" });
    expect(asked).toMatchObject({ state: "input-required", message: "Who?" });
    const paused = await harness.answer(asked, "Ada");
    expect(paused.waits).toMatchObject([{ kind: "approval", prompt: expect.stringMatching(/pay with.*500/s) }]);
    expect(paid).toHaveLength(1);
    const done = await harness.approve(paused);

    expect(done).toMatchObject({ result: "All paid.", artifacts: { answer: "One moment.\n\nAll paid." } });
    expect(prompts).toHaveLength(3);
    expect(toolResults()).toEqual(["Ada", "paid 5", "1.1", "paid 500"]);
    expect(paid.map(([amount]) => amount)).toEqual([5, 500, 500]);
    expect(new Set(paid.map(([, key]) => key)).size).toBe(2);
    // The stand-in counts words: 2 + 3 + 1 + 2 came out of it.
    expect(done.a2a.metadata.longhaul.usage).toMatchObject({ modelCalls: 3, outputTokens: 8 });
  },
);

test("the model hears of a declined call and of a tool that failed for good, and a tool's previews are skipped", async () => {
  const { model, toolResults } = await scripted(
    calling("", ["pay", { amount: 1 }], ["flaky", {}], ["slow", {}]),
    "No.",
  );
  let tries = 0;
  const tools = {
    pay: tool({ inputSchema: amount, needsApproval: true, execute: () => expect.unreachable() }),
    flaky: tool({ inputSchema: z.object({}), execute: () => Promise.reject(new Error(`Down ${++tries}`)) }),
    slow: tool({
      inputSchema: z.object({}),
      async *execute() {
        yield "soon";
        yield "ready";
      },
    }),
  };
  const toolOptions = { flaky: { retry: { attempts: 2 } } };
  const harness = await harnessFor((ctx) =>
    LOOPS.generateText(durable(ctx, "chat", { model, tools, toolOptions, artifact: false })),
  );

  const done = await harness.decline(await harness.send("Go"), { note: "Too risky" });
  expect(done.artifacts).toEqual({ result: "No." });
  expect(toolResults()).toEqual(["An operator declined this call: Too risky", "Down 2", "ready"]);
});

test("a stream that breaks is tried again, and its words are withdrawn", async () => {
  let calls = 0;
  const frame = (content, finish_reason) =>
    `data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason }] })}\n\n`;
  const { url } = await serve((_, response) => {
    if (++calls === 1) return response.writeHead(429, { "retry-after": "30" }).end();
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (calls === 2) response.write(frame("Half a "), () => response.destroy());
    else response.end(frame("A whole answer", "stop"));
  });
  const harness = await harnessFor((ctx) => LOOPS.generateText(durable(ctx, "chat", { model: modelAt(url) })));

  const done = await harness.send("Go");
  expect(done.artifacts.answer).toBe("A whole answer");
  expect([calls, done.a2a.metadata.longhaul.usage]).toEqual([3, { modelCalls: 1 }]);
});

test("signed reasoning goes back to the model on replay, and tool calls that share an id stay apart", async () => {
  const providerMetadata = { vendor: { signature: "abc" } };
  const finish = (unified) => ({
    type: "finish",
    finishReason: { unified },
    usage: { inputTokens: {}, outputTokens: {} },
  });
  const call = (amount) => ({ type: "tool-call", toolCallId: "0", toolName: "pay", input: JSON.stringify({ amount }) });
  const first = [
    { type: "reasoning-start", id: "r" },
    { type: "reasoning-delta", id: "r", delta: "Hm." },
    { type: "reasoning-delta", id: "r", delta: "", providerMetadata },
    { type: "reasoning-end", id: "r" },
    call(1),
    call(2),
    finish("tool-calls"),
  ];
  const model = new MockLanguageModelV3({
    doStream: ({ prompt }) => ({
      stream: simulateReadableStream({ chunks: prompt.length === 1 ? first : [finish("stop")] }),
    }),
  });
  const tools = { pay: tool({ inputSchema: amount, execute: ({ amount }) => amount }) };
  const harness = await harnessFor(
    async (ctx) => void (await LOOPS.generateText(durable(ctx, "chat", { model, tools }))),
  );
  harness.crashAt("chat/tool 2 pay", "after-record");

  const done = await harness.send("Go");
  const [, assistant, results] = model.doStreamCalls.at(-1).prompt;
  expect(done).toMatchObject({ state: "completed", artifacts: {} });
  expect(assistant.content[0]).toEqual({ type: "reasoning", text: "Hm.", providerOptions: providerMetadata });
  expect(results.content.map(({ output }) => output.value)).toEqual([1, 2]);
});

test("a tool that waits without saying so fails the task, and so does a model's name in place of a model", async () => {
  const { model } = await scripted(calling("", ["ask", {}]));
  const harness = await harnessFor((ctx) => {
    const tools = { ask: tool({ inputSchema: z.object({}), execute: () => ctx.ask("name", "Who?") }) };
    return LOOPS.generateText(durable(ctx, "chat", { model: ctx.text === "name" ? "a/b" : model, tools }));
  });
  expect((await harness.send("Go")).failure.cause).toContain('"chat/tool 1 ask" starts the wait');
  expect((await harness.send("name")).failure.cause).toContain("needs a model from a provider");
});

test("usage outside a step counts once through replays, and that of a failed attempt not at all", async () => {
  const harness = await harnessFor(async (ctx) => {
    await ctx.addUsage({ pages: 2, unknown: undefined });
    await ctx.step("scan", async ({ attempt }) => {
      await ctx.addUsage({ pages: 10 });
      if (attempt === 1) throw new Error("Jam");
    });
    await ctx.addUsage({ pages: Number((await ctx.ask("more", "More?")).text) });
  });
  const done = await harness.answer(await harness.send("Go"), "100");
  expect(done.a2a.metadata.longhaul.usage).toEqual({ pages: 112 });
  expect((await harness.answer(await harness.send("Again"), "many")).failure.cause).toMatch(/usage.*pages/);
});
