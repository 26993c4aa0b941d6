import { AIMessage } from "@langchain/core/messages";
import {
  Annotation,
  Command,
  entrypoint,
  interrupt,
  MessagesAnnotation,
  MessagesDeltaValue,
  Send,
  START,
  StateGraph,
  StateSchema,
  task,
} from "@langchain/langgraph";
import { FatalError, StepError } from "longhaul";
import { createClient } from "longhaul/client";
import { nodeContext, runGraph } from "longhaul/langgraph";
import { createLonghaul } from "longhaul/server";
import { replayTasks } from "longhaul/testing";
import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { forever, gate } from "../engine/harness.ts";
import { agentOf, harnessOf, journalOf, modelOf } from "../langchain/support.ts";
import { defer, eventually, startRedis } from "../support/index.ts";

let redis;
beforeAll(async () => {
  redis = await startRedis();
});

const State = Annotation.Root({ log: Annotation({ reducer: (a, b) => a.concat(b), default: () => [] }) });

/** A graph of stages, whose nodes run in parallel. What a node returns goes in `log`, and `ran` has each execution. */
function graphOf(stages, { ran = [], node, compile } = {}) {
  const builder = new StateGraph(State);
  let before = START;
  for (const stage of stages) {
    for (const [name, code] of Object.entries(stage)) {
      const run = async (state) => {
        ran.push(name);
        const result = await code(state);
        return result instanceof Command ? result : { log: [result ?? name] };
      };
      builder.addNode(name, run, node).addEdge(before, name);
    }
    before = Object.keys(stage);
  }
  return Object.assign(builder.compile(compile), { ran });
}

const plain = () => {};
const runs = (graph, options?) =>
  agentOf("main", async (ctx) => (await runGraph(ctx, "g", graph, { log: [] }, options)).log);
const shout = (seen = []) =>
  agentOf("shout", async (ctx) => {
    await ctx.step("note", () => void seen.push(ctx.text));
    await ctx.sleep("a while", `${ctx.text.length}h`);
    return ctx.text.toUpperCase();
  });

test.each([
  ["g/a", "before-record", "a a b c d"],
  ["g/a", "after-record", "a b c d"],
  ["g/#checkpoint", "before-record", "a b c d"],
  ["g/#checkpoint 3", "before-record", "a b c d"],
  ["g/#checkpoint 4", "after-record", "a b c d"],
  ["g/d", "before-record", "a b c d d"],
  ["g/#end", "before-record", "a b c d"],
  ["g/#end", "after-record", "a b c d"],
])("after a crash at %s, %s, the nodes that have run are: %s", async (step, moment, ran) => {
  const graph = graphOf([{ a: plain }, { b: plain, c: plain }, { d: plain }]);
  const harness = await harnessOf(redis, runs(graph));
  harness.crashAt(step, moment);
  expect((await harness.send("go")).result).toEqual(["a", "b", "c", "d"]);
  expect(graph.ran.join(" ")).toBe(ran);
});

test("of two parallel nodes only the one that was cut off runs again, and its output is not doubled", async () => {
  const graph = graphOf([
    {
      quick: () => nodeContext().artifact("notes").write("quick "),
      async slow() {
        const isFirst = !graph.ran.slice(graph.ran.indexOf("slow") + 1).includes("slow");
        await nodeContext().artifact("notes").write("slow ");
        if (isFirst) await forever();
      },
    },
  ]);
  const harness = await harnessOf(redis, runs(graph));
  harness.crashAt("g/quick", "after-record");
  expect((await harness.send("go")).artifacts.notes).toBe("quick slow ");
  expect(graph.ran).toEqual(["quick", "slow", "slow"]);
});

test("several interrupts are open at once, as questions and approvals, and a wrong answer is refused", async () => {
  const graph = graphOf([
    {
      a: () => interrupt("Name?"),
      b: () => interrupt({ question: "Gift wrap?" }, { responseSchema: z.boolean() }),
      c: () => interrupt({ approval: "Ship it?", role: "sales" }).note,
      d: plain,
    },
  ]);
  const harness = await harnessOf(redis, runs(graph));
  const sent = await harness.send("go");
  const waitFor = (prompt) => sent.waits.find((wait) => wait.prompt === prompt);
  expect(["Name?", "Gift wrap?", "Ship it?"].map((prompt) => waitFor(prompt).kind)).toEqual([
    "question",
    "question",
    "approval",
  ]);

  const questionId = waitFor("Gift wrap?").name;
  await expect(harness.answer(sent, "perhaps", { questionId })).rejects.toThrow(/boolean/);
  await harness.answer(sent, "false", { questionId });
  expect((await harness.answer(sent, "Ada")).state).toBe("paused");
  expect((await harness.approve(sent, { note: "fine" })).result).toEqual(["Ada", false, "fine", "d"]);
  expect(graph.ran.toSorted().join("")).toBe("aabbccd");
});

test.each([
  ["g/#interrupt", "before-record"],
  ["g/a/#more", "before-record"],
  ["g/a/#more", "after-record"],
  ["g/#interrupt 2", "before-record"],
])("a crash at %s, %s, never gives a node's first answer to its second interrupt", async (step, moment) => {
  const harness = await harnessOf(redis, runs(graphOf([{ a: () => `${interrupt("One?")} ${interrupt("Two?")}` }])));
  harness.crashAt(step, moment);
  const sent = await harness.send("go");
  expect(await harness.answer(sent, "1")).toMatchObject({ state: "input-required", message: "Two?" });
  expect((await harness.answer(sent, "2")).result).toEqual(["1 2"]);
});

test("a node that writes before it interrupts shows its output while it waits, and leaves one copy", async () => {
  const draft = async () => {
    await nodeContext().artifact("draft").write("Dear ");
    await nodeContext().artifact("draft").end("Ada");
    return interrupt("Good?");
  };
  const harness = await harnessOf(redis, runs(graphOf([{ draft }])));
  const sent = await harness.send("go");
  expect(sent.artifacts.draft).toBe("Dear Ada");
  expect((await harness.answer(sent, "yes")).artifacts.draft).toBe("Dear Ada");
});

test("nodes that a Send fans out each call one child, and waking adds no steps for those that still wait", async () => {
  const seen = [];
  const graph = new StateGraph(State)
    .addNode("one", async ({ word }) => ({ log: [(await nodeContext().call("shout", "shout", word)).text] }))
    .addConditionalEdges(START, () => ["aaa", "b", "cc"].map((word) => new Send("one", { word })))
    .compile();
  const harness = await harnessOf(redis, [runs(graph), shout(seen)]);
  const sent = await harness.send("go", { agent: "main" });
  expect(sent.waits.map(({ kind }) => kind)).toEqual(["call", "call", "call"]);
  await harness.skip("3h");

  const done = await harness.read(sent);
  expect(done.result).toEqual(["AAA", "B", "CC"]);
  expect(seen.toSorted()).toEqual(["aaa", "b", "cc"]);
  expect((await journalOf(redis, done)).filter((entry) => entry.includes("#more"))).toHaveLength(3);
});

test("a node's work after a wait goes on while its sibling waits", async () => {
  const [reached, slow] = [gate(), gate()];
  const graph = graphOf([
    {
      asks: async () => (await nodeContext().ask("name", "Name?")).text,
      async works() {
        const ctx = nodeContext();
        await ctx.step("first", () => 1);
        reached.open();
        await slow.opened;
        ctx.signal.throwIfAborted();
      },
    },
  ]);
  const harness = await harnessOf(redis, runs(graph));
  const sent = await harness.start("go");
  await reached.opened;
  // A whole other task takes far more commits than a run needs to suspend.
  await (await harnessOf(redis, runs(graphOf([{ a: plain }])))).send("go");
  slow.open();
  expect((await harness.read(sent)).state).toBe("input-required");
  expect((await harness.answer(sent, "Ada")).result).toEqual(["Ada", "works"]);
  expect(graph.ran.filter((name) => name === "works")).toHaveLength(1);
});

test.each([undefined, true])(
  "a subgraph with checkpointer %s can call and interrupt, and resumes inside",
  async (checkpointer) => {
    const ran = [];
    const inner = graphOf(
      [
        { first: plain },
        { calls: async () => (await nodeContext().call("shout", "shout", "x")).text },
        { asks: () => interrupt("Name?") },
      ],
      { ran, compile: { checkpointer } },
    );
    const outer = graphOf([{ sub: async () => (await inner.invoke({ log: [] })).log.join() }]);
    const harness = await harnessOf(redis, [runs(outer), shout()]);
    const sent = await harness.send("go", { agent: "main" });
    await harness.skip("1h");
    expect((await harness.read(sent)).waits).toHaveLength(1);
    expect((await harness.answer(sent, "Ada")).result).toEqual(["first,X,Ada"]);
    expect(ran.filter((name) => name === "first")).toHaveLength(1);
  },
);

test("the functional API's finished tasks do not run again", async () => {
  let doubled = 0;
  const double = task("double", async (n) => {
    doubled++;
    return n * 2;
  });
  const asks = task("asks", async () => (await nodeContext().ask("unit", "Unit?")).text);
  const flow = entrypoint(
    "flow",
    async (numbers) => `${await Promise.all(numbers.map((n) => double(n)))} ${await asks()} ${interrupt("And?")}`,
  );
  const harness = await harnessOf(
    redis,
    agentOf("main", (ctx) => runGraph(ctx, "g", flow, [1, 2])),
  );
  const sent = await harness.send("go");
  await harness.answer(sent, "kg");
  expect((await harness.answer(sent, "more")).result).toBe("2,4 kg more");
  expect(doubled).toBe(2);
});

test("a node's model streams to an artifact, with one copy after a crash", async () => {
  const { model } = await modelOf(({ user }) => `About ${user} indeed`);
  const says = (topic) => async () => (await model.invoke(topic)).text;
  const harness = await harnessOf(
    redis,
    runs(graphOf([{ write: says("tea"), check: says("secrets") }]), { stream: { write: "draft" } }),
  );
  harness.crashAt("g/write", "before-record");
  expect((await harness.send("go")).artifacts).toEqual({
    draft: "About tea indeed",
    result: ["About secrets indeed", "About tea indeed"],
  });
});

test("LangGraph's retry of a node keeps its finished steps and withdraws its output", async () => {
  let [attempts, paid] = [0, 0];
  const flaky = async () => {
    const ctx = nodeContext();
    await ctx.step("pay", () => ++paid);
    await ctx.artifact("notes").write(`try ${++attempts}`);
    if (attempts === 1) throw new Error("Not yet.");
  };
  const node = { retryPolicy: { initialInterval: 20, jitter: false, logWarning: false } };
  const graph = graphOf([{ flaky, asks: async () => (await nodeContext().ask("name", "Name?")).text }], { node });
  const sent = await (await harnessOf(redis, runs(graph))).send("go");
  expect({ paid, notes: sent.artifacts.notes }).toEqual({ paid: 1, notes: "try 2" });
});

test("a graph's error is a StepError that is the same on replay, and a FatalError reaches the caller", async () => {
  const graph = graphOf([{ a: () => Promise.reject(new FatalError("No such shop.", { code: "unknown_shop" })) }]);
  const agent = agentOf("main", async (ctx) => {
    const error = await runGraph(ctx, "g", graph, { log: [] }).catch((thrown) => thrown);
    await ctx.ask("go on", `${error instanceof StepError} ${error.cause.code}`);
    throw error;
  });
  const harness = await harnessOf(redis, agent);
  const sent = await harness.send("go");
  expect(sent.message).toBe("true unknown_shop");
  expect(await harness.answer(sent, "yes")).toMatchObject({
    message: "No such shop.",
    failure: { code: "unknown_shop" },
  });
  expect(graph.ran).toEqual(["a"]);
});

test("a paused task records its running node and starts no other", async () => {
  const slow = gate();
  const graph = graphOf([{ a: () => slow.opened }, { b: plain }]);
  const harness = await harnessOf(redis, runs(graph));
  const sent = await harness.start("go");
  await eventually(() => graph.ran.length === 1);
  const pausing = harness.pause(sent);
  await (await harnessOf(redis, runs(graphOf([{ a: plain }])))).send("go");
  slow.open();
  expect((await pausing).state).toBe("paused");
  expect(graph.ran).toEqual(["a"]);
  expect((await harness.resume(sent)).result).toEqual(["a", "b"]);
  expect(graph.ran).toEqual(["a", "b"]);
});

test("a worker that stops records its running nodes, and the next one replays with no step unreached", async () => {
  const slow = gate();
  const writes = async () => {
    const { files, log, artifact } = nodeContext();
    await slow.opened;
    log.info("Writing");
    await artifact("notes").write("once");
    return (await files.open(await files.write("from a file"))).text();
  };
  const graph = graphOf([
    { writes, steps: () => nodeContext().step("own", () => "stepped") },
    { asks: () => interrupt("Name?") },
  ]);
  const agents = [runs(graph)];
  const place = { redisUrl: redis.url, prefix: "stopping", logLevel: "silent" };
  const longhaul = await createLonghaul(place);
  defer(() => longhaul.close());
  const worker = await longhaul.startWorker(agents);
  const client = createClient(`${(await longhaul.startGateway({ port: 0 })).url}/agents/main`);
  const sending = client.send("go");
  await eventually(() => graph.ran.includes("writes"));

  const stopping = worker.stop();
  slow.open();
  await stopping;
  await longhaul.startWorker(agents);
  const asked = await sending;
  expect(await replayTasks(agents, { redisUrl: redis.url, prefix: place.prefix })).toMatchObject([
    { unreached: [], wouldRun: [] },
  ]);
  const done = await client.send("Ada", { replyTo: asked });
  expect([done.text, done.data]).toEqual(["once", ["stepped", "from a file", "Ada"]]);
  expect(graph.ran.filter((name) => name === "writes")).toHaveLength(1);
});

test("a graph that loses a race is aborted, and lets its task wait", async () => {
  const started = gate();
  let signal;
  const endless = () => {
    signal = nodeContext().signal;
    started.open();
    return forever();
  };
  const agent = agentOf("main", async (ctx) => {
    await ctx.race("first", {
      graph: () => runGraph(ctx, "g", graphOf([{ endless }]), { log: [] }),
      other: () => ctx.step("other", () => started.opened),
    });
    await ctx.ask("go on", `Aborted: ${signal.aborted}`);
  });
  expect((await (await harnessOf(redis, agent)).send("go")).message).toBe("Aborted: true");
});

test.each([
  ["a breakpoint", graphOf([{ a: plain }], { compile: { interruptBefore: ["a"] } }), /Call interrupt\(\) in a node/],
  ["a malformed approval", graphOf([{ a: () => interrupt({ approval: 7 }) }]), /no valid approval/],
  [
    "a name that a node uses twice",
    graphOf([{ a: () => Promise.all([1, 2].map(() => nodeContext().step("x", plain))) }]),
    /"g\/a\/x" is used twice/,
  ],
])("%s fails the task, with the reason", async (_, graph, reason) => {
  expect((await (await harnessOf(redis, runs(graph))).send("go")).failure.cause).toMatch(reason);
});

test("nodeContext says where it works", async () => {
  await expect(graphOf([{ a: () => nodeContext() }]).invoke({ log: [] })).rejects.toThrow(/runGraph/);
});

test.each([
  ["a list of messages", MessagesAnnotation],
  ["a delta channel", new StateSchema({ messages: MessagesDeltaValue })],
])("the journal grows in step with %s, even where each Send carries the whole state", async (_, schema) => {
  const textOf = (index) => `${index} `.padEnd(2000, "é");

  async function journalSize(length) {
    const graph = new StateGraph(schema)
      .addNode("talk", ({ messages }) => {
        if (messages.length === length - 1) interrupt("Go on?");
        return { messages: [new AIMessage(textOf(messages.length))] };
      })
      .addEdge(START, "talk")
      .addConditionalEdges("talk", (state) => (state.messages.length < length ? new Send("talk", state) : []))
      .compile();
    const agent = agentOf("main", async (ctx) => {
      const { messages } = await runGraph(ctx, "g", graph, { messages: [] }, { config: { recursionLimit: 100 } });
      return messages.filter((message, index) => AIMessage.isInstance(message) && message.text === textOf(index))
        .length;
    });
    const harness = await harnessOf(redis, agent);
    const done = await harness.answer(await harness.send("go"), "yes");
    expect(done.result).toBe(length);
    return (await journalOf(redis, done)).join("").length;
  }
  const [short, long] = [await journalSize(5), await journalSize(20)];
  expect(long).toBeLessThan(short * 5);
});
