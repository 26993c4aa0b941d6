import { randomUUID } from "node:crypto";
import { ERROR_CODES, type ErrorReason, type OperationName } from "@longhaul/protocol";
import type { Head, TraceContext } from "@longhaul/task";
import { context, type Span, SpanKind } from "@opentelemetry/api";
import type { Logger } from "../logs/logger.ts";
import { type HttpRequest, httpAttributes, type RpcMethod, rpcAttributes } from "./conventions.ts";
import { metrics } from "./metrics.ts";
import { activeTrace, contextOf, inSpan, isTracing, markFailed, startSpan } from "./spans.ts";
import { fromSpanContext, readTrace, traceIdOf, traceOf } from "./trace-context.ts";

/**
 * The agents that were found, by the name that was asked for. A request that fails before it finds its agent, as all do
 * while Redis is down, still counts against that agent; a name that never existed makes no series.
 */
const knownAgents: Map<string | undefined, string> = new Map();

const TASK_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export interface RequestStart {
  headers: Headers;
  /** From a fixed set: an A2A operation or a route's pattern. */
  operation: string;
  transport: "http" | "grpc";
  /** Called only for a request that has a span. */
  http?: () => HttpRequest;
  /** Probes, pages and other reads that would flood the log. They get no span, and are logged at debug level. */
  routine?: boolean;
}

/** One request, on any transport, as a log line, a span and measurements. It holds nothing that the caller wrote. */
export class RequestReport {
  /** The parent span of a task that this request creates. */
  readonly trace: TraceContext | undefined;
  inputBytes = 0;
  /** A stream is reported as it opens, and so keeps this default. */
  httpStatus = 200;
  /** The name of the status in gRPC's trailers. The binding sets it, since it depends on the protocol's version. */
  grpcStatus = "OK";
  readonly #log: Logger;
  readonly #start: RequestStart;
  readonly #span: Span | undefined;
  readonly #isNested: boolean = false;
  readonly #startedAt: number = performance.now();
  #operation: string;
  #rpc: RpcMethod | undefined;
  #agent: string | undefined;
  #taskId: string | undefined;
  #taskTrace: TraceContext | undefined;
  #status: ErrorReason | "OK" = "OK";
  #outputBytes = 0;
  #streaming = false;

  constructor(log: Logger, start: RequestStart) {
    this.#log = log;
    this.#start = start;
    this.#operation = start.operation;
    const sent = readTrace(start.headers);
    if (isTracing() && !start.routine) {
      this.#isNested = isTracedByApp(sent);
      const parent = sent && !this.#isNested ? contextOf(sent) : context.active();
      this.#span = startSpan(start.operation, { kind: this.#isNested ? SpanKind.INTERNAL : SpanKind.SERVER }, parent);
    }
    this.trace = this.#span ? fromSpanContext(this.#span.spanContext()) : sent;
  }

  /** The stream's sender ends the report, and not the handler that opened it. */
  get isStreaming(): boolean {
    return this.#streaming;
  }

  run<Result>(handle: () => Result): Result {
    return inSpan(this.#span, handle);
  }

  /** Notes the agent. `name` is what the caller asked for, and undefined for the default agent. */
  askedFor(name: string | undefined, found?: string): void {
    if (found !== undefined) knownAgents.set(name, found);
    this.#agent = knownAgents.get(name);
  }

  calls(name: OperationName, rpc?: RpcMethod): void {
    this.#rpc = rpc;
    this.#operation = name.charAt(0).toUpperCase() + name.slice(1);
  }

  /** Notes the task that the caller names, which need not exist. */
  names(taskId: string | undefined): void {
    if (taskId && TASK_ID.test(taskId)) this.#taskId = taskId;
  }

  /** Notes the task that the request turned out to be about. */
  concerns(task: Head): void {
    this.#taskId = task.id;
    this.#taskTrace = traceOf(task);
  }

  failed(reason: ErrorReason): void {
    this.#status = reason;
  }

  /** Counts a body, or a piece of one, and gives it back. */
  sent<Body extends string | Uint8Array>(body: Body): Body {
    const bytes = Buffer.byteLength(body);
    this.#outputBytes += bytes;
    metrics.sentBytes.inc({ operation: this.#operation }, bytes);
    return body;
  }

  /** A stream may stay open for days. It is counted now, and logged when it ends. */
  opensStream(): void {
    this.#streaming = true;
    metrics.streams.inc();
    this.#answered();
  }

  end(): void {
    if (this.#streaming) metrics.streams.dec();
    else this.#answered();
    const { routine, transport } = this.#start;
    const level = routine && !this.#isServerError ? "debug" : "info";
    if (!this.#log.isLevelEnabled(level)) return;
    const trace = this.trace ?? this.#taskTrace;
    this.#log[level](
      {
        traceId: trace ? traceIdOf(trace) : randomUUID().replaceAll("-", ""),
        taskId: this.#taskId,
        agent: this.#agent,
        operation: this.#operation,
        transport,
        status: this.#status,
        durationMs: Math.round((performance.now() - this.#startedAt) * 10) / 10,
        inputBytes: this.inputBytes,
        outputBytes: this.#outputBytes,
      },
      "Request",
    );
  }

  get #isServerError(): boolean {
    return this.#status !== "OK" && ERROR_CODES[this.#status].http >= 500;
  }

  /** JSON-RPC has a code only for an error. */
  get #rpcStatus(): string | undefined {
    if (this.#rpc?.system === "grpc") return this.grpcStatus;
    return this.#status === "OK" ? undefined : String(ERROR_CODES[this.#status].jsonRpc);
  }

  #answered(): void {
    const operation = this.#operation;
    const status = this.#status;
    metrics.requests.inc({ agent: this.#agent ?? "", operation, status });
    metrics.requestSeconds.observe({ operation }, (performance.now() - this.#startedAt) / 1000);
    metrics.receivedBytes.inc({ operation }, this.inputBytes);

    const span = this.#span;
    if (!span) return;
    span.updateName(operation).setAttributes({
      "longhaul.transport": this.#start.transport,
      "longhaul.status": status,
      "longhaul.agent.name": this.#agent,
      "longhaul.task.id": this.#taskId,
    });
    // The app's own span has these already, and a viewer would count the request twice.
    if (this.#start.http && !this.#isNested) span.setAttributes(httpAttributes(this.#start.http(), this.httpStatus));
    if (this.#rpc) span.setAttributes(rpcAttributes(this.#rpc, this.#rpcStatus));
    if (this.#isServerError) markFailed(span, status);
    span.end();
  }
}

/** In an app that traces its own server, a span for this request is open already. */
function isTracedByApp(sent: TraceContext | undefined): boolean {
  const active = activeTrace();
  return active !== undefined && (!sent || traceIdOf(sent) === traceIdOf(active));
}
