import type { Visit } from "@longhaul/auth";
import {
  confirmExtensions,
  type Handlers,
  originOf,
  prepare,
  readParameters,
  toA2AError,
  versionsToTry,
  type WireCall,
  withoutPatch,
} from "@longhaul/http";
import type { Operations } from "@longhaul/operations";
import type { Logger } from "@longhaul/platform";
import { A2AError } from "@longhaul/protocol";
import { RequestReport } from "@longhaul/telemetry";
import { decodeRequest, encodeMessage } from "./codec.ts";
import type { Exchange } from "./exchange.ts";
import type { Method } from "./methods.ts";
import { statusOf } from "./status.ts";

/** Names the agent for a request that has no `tenant`, as none has in 0.3. */
const AGENT_METADATA = "longhaul-agent";

export interface GrpcBinding {
  operations: Operations;
  handlers: Handlers;
  log: Logger;
  /** Where a caller that came to this URL reaches the HTTP gateway, which the extended card has to say. */
  rootUrl(url: URL): string;
}

/** Serves one call to its end. It never rejects: a failure goes out as the call's status. */
export async function serveCall(
  exchange: Exchange,
  method: Method,
  binding: GrpcBinding,
  encrypted: boolean,
): Promise<void> {
  const report = new RequestReport(binding.log, { headers: exchange.headers, operation: "a2a", transport: "grpc" });
  report.calls(method.operation);
  try {
    const visit = binding.operations.gate.perimeter.locate(exchange.arrival(encrypted));
    await report.run(() => answer(exchange, visit, method, binding, report));
    exchange.end();
  } catch (thrown) {
    const error = toA2AError(thrown, binding.log);
    // A client that has hung up is told nothing, and has not been failed.
    if (!exchange.signal.aborted) report.failed(error.reason);
    exchange.end(statusOf(error, method.dialect.version));
  }
  report.end();
}

async function answer(
  exchange: Exchange,
  visit: Visit,
  method: Method,
  binding: GrpcBinding,
  report: RequestReport,
): Promise<void> {
  const { operations, handlers } = binding;
  const { headers } = visit;
  const origin = await originOf(visit, operations);
  checkVersion(headers, method);
  const request = await exchange.receive();
  report.inputBytes = request.length;
  const params = decodeRequest(method.request, request);
  const invocation = prepare(handlers, method.dialect, method.operation, params);
  const call: WireCall = {
    ...origin,
    ...readParameters(headers),
    agent: invocation.tenant ?? (headers.get(AGENT_METADATA) || undefined),
    protocolVersion: method.dialect.version,
    signal: exchange.signal,
    report,
    trace: report.trace,
    rootUrl: binding.rootUrl(visit.url),
    // The proto of 0.3 has one method for cards, and its clients call it for the public one too.
    anyCard: method.dialect.version === "0.3",
  };
  report.askedFor(call.agent);
  const confirmed = await confirmExtensions(headers, call, operations);
  const outcome = await invocation.run(call);

  // Not sooner: a client's retry policy applies only to a call that failed before its headers.
  exchange.sendHeaders(confirmed);
  const send = (message: unknown): Promise<void> => exchange.send(report.sent(encodeMessage(method.response, message)));
  if (outcome.kind === "result") await send(outcome.result);
  if (outcome.kind !== "stream") return;
  report.opensStream();
  for await (const batch of outcome.events) {
    for (const event of batch) await send(outcome.encode(event));
  }
}

/** The service's name says which version a call is in. Metadata that names a version has to agree. */
function checkVersion(headers: Headers, { path, dialect }: Method): void {
  const named = withoutPatch(headers.get("A2A-Version"));
  if (versionsToTry(named).includes(dialect.version)) return;
  throw new A2AError(
    "VERSION_NOT_SUPPORTED",
    `${path} belongs to A2A ${dialect.version}, and this call's a2a-version is ${named}.`,
  );
}
