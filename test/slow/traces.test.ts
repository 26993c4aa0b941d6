import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Server, ServerCredentials } from "@grpc/grpc-js";
import { expect, test } from "vitest";
import { newTrace, paths, scrape } from "../observability/support.ts";
import {
  agentSource,
  defer,
  eventually,
  rpc,
  runLonghaul,
  sendText,
  startDev,
  startGateway,
  startRedis,
  startWorker,
  tempFolder,
  userMessage,
} from "../support/index.ts";
import { startReceiver } from "../support/receiver.ts";
import { serve } from "../support/serve.ts";

const redis = await startRedis();

const PARENT = `
  ctx.log.info("starting");
  await ctx.step("load", () => tracer.startActiveSpan("query", async (span) => span.end()));
  await ctx.ask("question", "Well?");
  await ctx.step("pay", () => process.env.HANG && (console.log("hanging"), new Promise(() => {})));
  await ctx.call("ship", { agent: "child" }, "go");`;
const TRACER = `import { trace } from "@opentelemetry/api"; const tracer = trace.getTracer("shop");`;

/** An app whose agents use a newer OpenTelemetry API than Longhaul's own. */
function app(): string {
  const cwd = tempFolder({
    "parent.ts": agentSource("parent", PARENT, TRACER),
    "child.ts": agentSource("child", `await ctx.step("pack", () => 1);`),
  });
  mkdirSync(join(cwd, "node_modules/@opentelemetry"), { recursive: true });
  symlinkSync(realpathSync("node_modules/otel-api-1.10"), join(cwd, "node_modules/@opentelemetry/api"));
  return cwd;
}

test("one trace runs from the caller through a wait, a takeover and a child, over three workers", async () => {
  const collector = await startReceiver(() => 200);
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.origin,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_HEADERS: "x-team=shop",
    OTEL_BSP_SCHEDULE_DELAY: "50",
    LONGHAUL_METRICS_PORT: "0",
  };
  const cwd = app();
  const worker = (more) => startWorker({ redis, cwd, args: ["parent.ts", "child.ts"], env: { ...env, ...more } });
  const received = () =>
    collector.requests
      .flatMap(({ json }) => json.resourceSpans)
      .flatMap(({ resource, scopeSpans }) => {
        const service = resource.attributes.find(({ key }) => key === "service.name").value.stringValue;
        return scopeSpans.flatMap(({ spans }) => spans.map((span) => ({ ...span, service })));
      });
  const [gateway, first] = await Promise.all([
    startGateway({ redis, env: { ...env, OTEL_SERVICE_NAME: "front" } }),
    // Its spans get out only because it flushes them when it stops.
    worker({ OTEL_BSP_SCHEDULE_DELAY: "3600000" }),
  ]);
  const url = `${gateway.url}/agents/parent`;

  const caller = newTrace();
  const { task } = await rpc(url, "SendMessage", { message: userMessage("go") }, caller);
  await first.stop();
  const stoppedAt = Date.now();
  const second = await worker({ HANG: "1" });
  const finished = sendText(url, "yes", { taskId: task.id });
  await second.waitFor(/hanging/);
  await eventually(() => received().filter(({ name }) => name === "queue").length === 2);
  await second.kill();
  const third = await worker();
  expect((await finished).status.state).toBe("TASK_STATE_COMPLETED");

  const [, metricsUrl] = await third.waitFor(/Metrics are served on (\S+)\/metrics/);
  expect((await scrape(metricsUrl)).sum("longhaul_takeovers_total", { agent: "parent" })).toBe(1);
  expect((await fetch(`${metricsUrl}/readyz`)).status).toBe(200);
  await Promise.all([third.stop(), gateway.stop()]);

  const spans = received().filter(({ traceId }) => traceId === caller.traceId);
  const tree = paths(
    spans.map(({ spanId: id, parentSpanId: parent, name }) => ({ id, parent, name })),
    caller.spanId,
  );
  const queue = "SendMessage > queue";
  // The parent queues a third time, unless its child ends before its run does.
  expect([2, 3]).toContain(tree.filter((path) => path === queue).length);
  expect(tree.filter((path) => path !== queue)).toEqual([
    "SendMessage",
    "SendMessage > step load",
    "SendMessage > step load > query",
    "SendMessage > step pay",
    "SendMessage > step ship#done",
    "SendMessage > step ship#route",
    "SendMessage > step ship#send",
    "SendMessage > step ship#send > queue",
    "SendMessage > step ship#send > step pack",
    "SendMessage > step ship#send > task child",
    "SendMessage > takeover",
    "SendMessage > task parent",
    "SendMessage > wait question",
    "SendMessage > wait ship#1",
  ]);
  const named = (name) => spans.find((span) => span.name === name);
  const wait = named("wait question");
  expect(Number(wait.startTimeUnixNano) / 1e6).toBeLessThan(stoppedAt);
  expect(Number(wait.endTimeUnixNano) / 1e6).toBeGreaterThan(stoppedAt);
  expect([wait.service, named("step load").service]).toEqual(["front", "longhaul"]);
  expect(collector.requests[0]).toMatchObject({ path: "/v1/traces", headers: { "x-team": "shop" } });
  const output = [first, second, third].map((each) => each.output()).join("");
  expect(output.match(/.*"starting".*/g)).toEqual([expect.stringContaining(caller.traceId)]);
});

/** Each gives its address, and puts the protobuf that it is sent into `bodies`. */
const COLLECTORS = {
  async "http/protobuf"(bodies) {
    const { url } = await serve(async (request, response) => {
      const body = await buffer(request);
      if (request.headers["content-type"] === "application/x-protobuf") bodies.push(body);
      response.end();
    });
    return { OTEL_EXPORTER_OTLP_ENDPOINT: url };
  },
  async grpc(bodies) {
    const server = new Server();
    const same = (bytes) => bytes;
    const receive = ({ request }, answer) => {
      bodies.push(request);
      answer(null, Buffer.alloc(0));
    };
    server.register("/opentelemetry.proto.collector.trace.v1.TraceService/Export", receive, same, same, "unary");
    const port = await new Promise((resolve) =>
      server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (_, bound) => resolve(bound)),
    );
    defer(() => server.forceShutdown());
    return { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${port}`, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" };
  },
};

test.each(Object.keys(COLLECTORS))("spans go out as %s", async (protocol) => {
  const bodies = [];
  const env = { ...(await COLLECTORS[protocol](bodies)), OTEL_BSP_SCHEDULE_DELAY: "50" };
  const dev = await startDev({ redis, env });
  const caller = newTrace();
  await rpc(`${dev.url}/agents/demo`, "SendMessage", { message: userMessage("steps 1") }, caller);
  await eventually(() => Buffer.concat(bodies).includes("task demo"));
  expect(Buffer.concat(bodies).includes(Buffer.from(caller.traceId, "hex"))).toBe(true);
});

test("the SDK is loaded only when the variables ask for traces", async () => {
  const { url } = await serve((request, response) => request.resume().on("end", () => response.end()));
  const report = `import { createRequire } from "node:module";
    const { cache } = createRequire(import.meta.url);
    process.on("exit", () => console.log("sdk:", Object.keys(cache).some((file) => /sdk-trace/.test(file))));`;
  const cwd = tempFolder({ "agent.ts": agentSource("probe", "", report) });
  const loads = async (env) => {
    const worker = await startWorker({ redis, cwd, args: ["agent.ts"], env });
    await worker.stop();
    return worker.output().match(/sdk: (\w+)/)[1];
  };
  const on = { OTEL_EXPORTER_OTLP_ENDPOINT: url };
  expect(await Promise.all([{}, { ...on, OTEL_SDK_DISABLED: "true" }, on].map(loads))).toEqual([
    "false",
    "false",
    "true",
  ]);
});

test.each([
  ["OTEL_EXPORTER_OTLP_ENDPOINT", "127.0.0.1:4318", "must be an http:// or https:// URL"],
  ["OTEL_EXPORTER_OTLP_PROTOCOL", "http", "must be one of http/protobuf, http/json, grpc"],
])("%s=%s stops the process with its cause", async (name, value, problem) => {
  const { url } = await serve((_request, response) => response.end());
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: url, [name]: value };
  const { status, output } = await runLonghaul("worker", { redis, args: ["--demo"], env });
  expect([status, output]).toEqual([1, expect.stringContaining(`${name} ${problem}`)]);
});
