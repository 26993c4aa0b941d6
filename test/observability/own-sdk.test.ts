// The app has registered an SDK, and Longhaul loads none.
import { context, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { Redis } from "ioredis";
import { FatalError } from "longhaul";
import { expect, test } from "vitest";
import { rawGrpc, V1 } from "../protocol/raw-grpc.ts";
import { defer, eventually, postRpc, rpc, sendText, startRedis, userMessage } from "../support/index.ts";
import { startReceiver } from "../support/receiver.ts";
import { agentThat, newTrace, observed, paths, scrape } from "./support.ts";

const exporter = new InMemorySpanExporter();
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
const tracer = trace.getTracer("app");
const redis = await startRedis();

function spansOf(traceId: string) {
  return exporter
    .getFinishedSpans()
    .filter((span) => span.spanContext().traceId === traceId)
    .map((span) => ({ id: span.spanContext().spanId, parent: span.parentSpanContext?.spanId, name: span.name, span }));
}
const spanIn = (traceId, name) => eventually(() => spansOf(traceId).find((each) => each.name === name)?.span ?? false);

const worker = agentThat("worker", async (ctx) => {
  await ctx.step("flaky", async ({ attempt }) => {
    await new Promise(setImmediate);
    tracer.startSpan("query").end();
    if (attempt === 1) throw Object.assign(new Error("Again."), { name: "BusyError" });
  });
  if (ctx.text === "ask") await ctx.ask("question", "Well?");
});
const TASK = ["queue", "step flaky", "step flaky", "step flaky > query", "step flaky > query", "task worker"];

test("a task's spans hang under the app's own span for the request, and the author's under their step", async () => {
  const { longhaul } = await observed(redis, [worker]);
  const { traceId } = await tracer.startActiveSpan("app route", async (span) => {
    const headers = { "Content-Type": "application/json", "A2A-Version": "1.0" };
    const body = JSON.stringify({ message: userMessage("go") });
    await longhaul.fetch(new Request("http://localhost/a2a/message:send", { method: "POST", headers, body }));
    span.end();
    return span.spanContext();
  });
  await spanIn(traceId, "task worker");

  const request = "app route > SendMessage";
  expect(paths(spansOf(traceId))).toEqual(["app route", request, ...TASK.map((path) => `${request} > ${path}`)]);
  expect((await spanIn(traceId, "SendMessage")).kind).toBe(SpanKind.INTERNAL);
  expect(await spanIn(traceId, "step flaky")).toMatchObject({
    status: { code: SpanStatusCode.ERROR },
    attributes: { "error.type": "BusyError", "longhaul.step.attempt": 1, "longhaul.agent.name": "worker" },
  });
});

test("a trace comes in over gRPC with its tracestate, and a wait links to the request that answers it", async () => {
  const { url, grpcAddress } = await observed(redis, [worker], { grpcPort: 0 });
  const [sent, answer] = [newTrace(), newTrace()];
  const metadata = { ...sent.headers, tracestate: "shop=1" };
  const { response } = await rawGrpc(grpcAddress).call(`${V1}SendMessage`, { message: userMessage("ask") }, metadata);
  await rpc(`${url}/a2a`, "SendMessage", { message: userMessage("yes", { taskId: response.task.id }) }, answer);

  const wait = await spanIn(sent.traceId, "wait question");
  expect(wait.attributes).toMatchObject({ "longhaul.wait.kind": "question", "longhaul.wait.outcome": "answered" });
  expect(wait.links.map(({ context }) => context.traceId)).toEqual([answer.traceId]);
  expect(wait.spanContext().traceState.get("shop")).toBe("1");
  expect((await spanIn(sent.traceId, "SendMessage")).kind).toBe(SpanKind.SERVER);
});

test("a caller's choice not to sample holds for the whole task, and a request with no trace starts one", async () => {
  const { url, line } = await observed(redis, [worker]);
  const unsampled = newTrace("00");
  await rpc(`${url}/a2a`, "SendMessage", { message: userMessage("go") }, unsampled);
  const { id: taskId } = await sendText(`${url}/a2a`, "go");
  const { traceId } = await line({ msg: "Task ended", taskId });
  await spanIn(traceId, "task worker");

  expect(paths(spansOf(traceId))).toEqual(["SendMessage", ...TASK.map((path) => `SendMessage > ${path}`)]);
  expect(spansOf(unsampled.traceId)).toEqual([]);
});

test("no secret and no content reaches a log, a metric or a span", async () => {
  const secret = (what) => `hush-${what}`;
  let callbackUrl: string;
  const parent = agentThat("parent", async (ctx) => {
    ctx.progress(ctx.text);
    await ctx.artifact("copy").write(ctx.text);
    await ctx.step("read", ({ attempt }) => (attempt > 1 ? ctx.text : Promise.reject(`${ctx.text} as a string`)));
    await ctx.call("child", { agent: "child" }, ctx.text).catch(() => {});
    await ctx.ask("question", secret("question"));
    await ctx.approval("approval", secret("prompt"));
    const done = await ctx.callback("done");
    callbackUrl = done.url;
    const body = await done.wait();
    await ctx.step("parse", () => {
      const cause = new Error(`${JSON.stringify(body)}\n    at ${ctx.text} (like a frame)`);
      throw Object.assign(new Error(ctx.text, { cause }), { config: { headers: secret("client-header") } });
    });
  });
  const child = agentThat("child", (ctx) => Promise.reject(new FatalError(ctx.text)));
  const own = await startRedis({ args: ["--requirepass", secret("redis")] });
  const redisUrl = own.url.replace("//", `//:${secret("redis")}@`);
  const receiver = await startReceiver(() => 410);
  const { url, lines, line } = await observed({ url: redisUrl }, [parent, child], {
    level: "trace",
    pushAllow: "127.0.0.1",
    authenticate: ({ headers }) => {
      const subject = headers.get("Cookie")?.match(/^(ann|otto)=/)?.[1];
      return subject && { subject, roles: ["admin:global"] };
    },
  });
  const as = (name) => ({ Cookie: `${name}=${secret("cookie")}`, "Idempotency-Key": secret(Math.random()) });
  const post = (to, body, headers = {}) =>
    fetch(to, { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body });
  const agent = `${url}/agents/parent`;
  const send = (params) => postRpc(agent, "SendMessage", params, { headers: as("ann") });

  const webhook = { url: `${receiver.origin}/${secret("path")}?key=${secret("query")}`, token: secret("token") };
  const message = userMessage(secret("text"), { contextId: secret("context"), metadata: { a: secret("metadata") } });
  const { result } = await (await send({ message, configuration: { taskPushNotificationConfig: webhook } })).json();
  const taskId = result.task.id;
  await send({ message: userMessage(secret("answer"), { taskId }), configuration: { returnImmediately: true } });
  await line({ msg: "Task waits for a person", status: "paused" });
  await post(
    `${url}/admin/tasks/${taskId}/resume`,
    JSON.stringify({ approved: true, note: secret("note") }),
    as("otto"),
  );
  await eventually(() => callbackUrl !== undefined);
  await post(callbackUrl, JSON.stringify({ file: secret("posted") }));
  const { traceId } = await line({ msg: "Task ended", taskId, status: "failed" });
  await line({ msg: "Gave up on a webhook" });

  await post(agent, `{"${secret("malformed")}`, as("ann"));
  await post(agent, "{}", { Authorization: `Bearer ${secret("bearer")}` });
  await post(`${url}/${secret("url")}?token=${secret("url-query")}`, "{}");
  await postRpc(`${url}/agents/${secret("agent")}`, secret("method"), {}, { headers: as("ann") });
  await postRpc(`${url}/agents/${secret("agent")}`, "GetTask", { id: secret("id") }, { headers: as("ann") });
  await postRpc(agent, "GetTask", { id: secret("id") }, { headers: as("ann") });
  const metrics = await scrape(url, as("otto"));

  // When Redis refuses a command, its client's error holds all of the command's arguments.
  const admin = new Redis(redisUrl);
  defer(() => admin.disconnect());
  await admin.acl("SETUSER", "default", "-rpush");
  await send({ message: userMessage(secret("refused")) });
  await line({ msg: "Request", status: "INTERNAL" });

  const spans = exporter.getFinishedSpans().map(({ name, attributes, events, status, links }) => ({
    name,
    attributes,
    events,
    status,
    links: links.map(({ attributes }) => attributes),
  }));
  expect(spansOf(traceId).map(({ name }) => name)).toEqual(expect.arrayContaining(["step parse", "task child"]));
  expect(lines.map(({ msg }) => msg)).toEqual(expect.arrayContaining(["Step failed", "Task failed", "request failed"]));
  const leaks = new RegExp(`.{0,80}(hush|${callbackUrl.split("/").at(-1)}).{0,20}`, "g");
  for (const text of [JSON.stringify(lines), JSON.stringify(spans), metrics.text]) expect(text.match(leaks)).toBeNull();
});
