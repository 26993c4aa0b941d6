import { streamText, tool } from "ai";
import { readTypedPart } from "longhaul";
import { durable } from "longhaul/ai-sdk";
import { expect, test } from "vitest";
import { serveStandIn } from "../../examples/common/stand-in.ts";
import { eventually } from "../support/index.ts";
import { amount, calling, finish, harnessFor, modelAt, stopWhen, streaming } from "./support.ts";

const contextId = "chat";
const ENDLESS = "word ".repeat(10_000);

/** The model calls `pay` for "Pay", and then says `afterTool`. To anything else it says "Hello.". */
async function chatting({ afterTool = "Paid.", execute = () => "receipt 7", pay = {}, ...options } = {}) {
  const [prompts, ran, written, begun] = [[], [], [], []];
  const url = await serveStandIn(({ messages }) => {
    prompts.push(messages.map(({ role, content, tool_calls }) => `${role}: ${content}${tool_calls ? "[pay]" : ""}`));
    const { role, content } = messages.at(-1);
    return role === "tool" ? afterTool : content === "Pay" ? calling("", ["pay", { amount: 5 }]) : "Hello.";
  });
  const tools = { pay: tool({ inputSchema: amount, execute: (input) => ran.push(input) && execute(), ...pay }) };
  const harness = await harnessFor((ctx) => {
    begun.push(ctx.text);
    const artifact = (name) => ({ write: (content) => written.push(content) && ctx.artifact(name).write(content) });
    const settings = durable({ ...ctx, artifact }, "chat", { model: modelAt(url), tools, history: true, ...options });
    return streamText({ ...settings, stopWhen }).consumeStream();
  });
  const say = (text) => harness.send(text, { contextId });
  const start = (text) => harness.start(text, { contextId });
  return { harness, say, start, prompts, ran, written, begun };
}

const partsOf = ({ a2a }) => a2a.artifacts.flatMap(({ parts }) => parts);
const shownIn = (result) => partsOf(result).map((part) => readTypedPart(part) ?? part.text);
const textIn = (result) =>
  partsOf(result)
    .map(({ text = "" }) => text)
    .join("");

const RICH = [
  { type: "reasoning-delta", id: "r", delta: "Hmm." },
  { type: "source", sourceType: "url", id: "s", url: "https://example.com/", title: "Terms" },
  { type: "text-delta", id: "t", delta: "Paying." },
  { type: "tool-call", toolCallId: "c1", toolName: "pay", input: '{"amount":5}' },
  finish("tool-calls"),
];
const CALL = { type: "tool-call", toolCallId: "c1", toolName: "pay", input: { amount: 5 } };
const RESULT = { type: "tool-result", toolCallId: "c1", output: "receipt 7" };
const SOURCE = { type: "source", url: "https://example.com/", title: "Terms" };

test.each([
  [undefined, ["Paying."]],
  [{ tools: ["other"] }, ["Paying."]],
  [
    { tools: true, reasoning: true, sources: true },
    [{ type: "reasoning", text: "Hmm." }, SOURCE, "Paying.", CALL, RESULT],
  ],
])("with show: %j, the caller sees no more and nothing twice, though the worker crashes", async (show, expected) => {
  const { harness, say } = await chatting({ model: streaming(RICH), show });
  harness.crashAt("chat/tool 1 pay", "before-record");
  expect(shownIn(await say("Pay"))).toEqual(expected);
});

test("a later turn gets the earlier ones with their tool calls, within the bound", async () => {
  const { say, prompts } = await chatting({ history: { turns: 2 } });
  for (const text of ["First", "Pay", "Thanks", "Bye"]) await say(text);
  expect(prompts.at(-1)).toEqual([
    "user: Pay",
    "assistant: [pay]",
    "tool: receipt 7",
    "assistant: Paid.",
    "user: Thanks",
    "assistant: Hello.",
    "user: Bye",
  ]);
});

test("a result that is over the bound is left out, and its call is not", async () => {
  const { say, prompts } = await chatting({ history: { characters: 1000 }, execute: () => "x".repeat(5000) });
  await say("Pay");
  await say("Thanks");
  expect(prompts.at(-1).slice(1, 3)).toEqual(["assistant: [pay]", expect.stringContaining("The call has run.")]);
});

test("a stored result that the tool's toModelOutput cannot read is left out, and later turns go on", async () => {
  let toModelOutput = ({ output }) => ({ type: "text", value: output });
  const { say, prompts } = await chatting({ pay: { toModelOutput: (call) => toModelOutput(call) } });
  await say("Pay");
  // As after a deploy in which the tool's result has become an object.
  toModelOutput = ({ output }) => ({ type: "text", value: output.receipt.id });
  expect((await say("Thanks")).state).toBe("completed");
  expect(prompts.at(-1).slice(1, 3)).toEqual([
    "assistant: [pay]",
    "tool: The call succeeded. Its result cannot be shown.",
  ]);
});

test.each(["steer", "cancel"])("after a %s, the next turn has the tool call and the text so far", async (how) => {
  const { harness, say, start, prompts, ran, written } = await chatting({ steer: true, afterTool: ENDLESS });
  const first = await start("Pay");
  await eventually(() => written.length > 3);
  if (how === "cancel") await harness.cancel(first);
  await say("Enough");
  const ended = await harness.read(first);
  expect(ended.state).toBe(how === "steer" ? "completed" : "canceled");
  expect(prompts.at(-1)).toEqual([
    "user: Pay",
    "assistant: [pay]",
    "tool: receipt 7",
    `assistant: ${textIn(ended)}`,
    "user: Enough",
  ]);
  expect(ran).toHaveLength(1);
});

test("a message that comes while a tool runs waits for its result", async () => {
  let finishTool;
  const execute = () => new Promise((resolve) => (finishTool = resolve));
  const { harness, start, prompts, begun } = await chatting({ steer: true, execute });
  await start("Pay");
  await eventually(() => finishTool);
  const second = await start("Well?");
  await eventually(() => begun.includes("Well?"));
  finishTool("late receipt");
  expect((await harness.read(second)).state).toBe("completed");
  expect(prompts.slice(1)).toEqual([["user: Pay", "assistant: [pay]", "tool: late receipt", "user: Well?"]]);
});

test("a tool that a cancel cut off is remembered as begun", async () => {
  const { harness, say, start, prompts, ran } = await chatting({ execute: () => new Promise(() => {}) });
  const first = await start("Pay");
  await eventually(() => ran.length > 0);
  await harness.cancel(first);
  await say("Well?");
  expect(prompts.at(-1)).toEqual([
    "user: Pay",
    "assistant: [pay]",
    expect.stringContaining("may have had its effect"),
    "user: Well?",
  ]);
});

test("the chat goes on while a call waits for an operator, and that call's turn ends after the decision", async () => {
  const { harness, say, prompts, ran } = await chatting({ steer: true, pay: { needsApproval: true } });
  const first = await say("Pay");
  expect(textIn(await say("Well?"))).toBe("Hello.");
  expect(prompts.at(-1)[2]).toContain("waits for a person's decision");
  expect(textIn(await harness.approve(first))).toBe("Paid.");
  expect(ran).toHaveLength(1);
});

test("a caller's confirmation does not stand in for an operator's approval", async () => {
  const { harness, say, ran } = await chatting({
    pay: { needsApproval: true },
    toolOptions: { pay: { confirm: true } },
  });
  const confirmed = await harness.answer(await say("Pay"), { data: { approved: true } });
  expect([confirmed.state, ran]).toEqual(["paused", []]);
  expect((await harness.approve(confirmed)).state).toBe("completed");
  expect(ran).toEqual([{ amount: 5 }]);
});
