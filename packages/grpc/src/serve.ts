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
  try {
    await answer(exchange, binding.operations.gate.perimeter.locate(exchange.arrival(encrypted)), method, binding);
    exchange.end();
  } catch (error) {
    exchange.end(statusOf(toA2AError(error, binding.log), method.dialect.version));
  }
}

async function answer(exchange: Exchange, visit: Visit, method: Method, binding: GrpcBinding): Promise<void> {
  const { operations, handlers } = binding;
  const { headers } = visit;
  const origin = await originOf(visit, operations);
  checkVersion(headers, method);
  const params = decodeRequest(method.request, await exchange.receive());
  const invocation = prepare(handlers, method.dialect, method.operation, params);
  const call: WireCall = {
    ...origin,
    ...readParameters(headers),
    agent: invocation.tenant ?? (headers.get(AGENT_METADATA) || undefined),
    protocolVersion: method.dialect.version,
    signal: exchange.signal,
    rootUrl: binding.rootUrl(visit.url),
    // The proto of 0.3 has one method for cards, and its clients call it for the public one too.
    anyCard: method.dialect.version === "0.3",
  };
  const confirmed = await confirmExtensions(headers, call, operations);
  const outcome = await invocation.run(call);

  // Not sooner: a client's retry policy applies only to a call that failed before its headers.
  exchange.sendHeaders(confirmed);
  if (outcome.kind === "result") await exchange.send(encodeMessage(method.response, outcome.result));
  if (outcome.kind !== "stream") return;
  for await (const batch of outcome.events) {
    for (const event of batch) await exchange.send(encodeMessage(method.response, outcome.encode(event)));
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
