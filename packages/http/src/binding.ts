import type { Operations } from "@longhaul/operations";
import type { Logger } from "@longhaul/platform";
import type { ProtocolVersion } from "@longhaul/protocol";
import type { Context } from "hono";
import { confirmExtensions, type Origin, readCall } from "./call.ts";
import type { Handlers, Invocation, Outcome } from "./dispatch.ts";
import type { EventStreamer } from "./streams.ts";

/** What the JSON-RPC and REST bindings work with. */
export interface BindingOptions {
  operations: Operations;
  handlers: Handlers;
  streams: EventStreamer;
  log: Logger;
  publicUrl?: string;
}

/** Calls an operation on behalf of an HTTP request. */
export async function invoke(
  c: Context,
  { operations, publicUrl }: BindingOptions,
  origin: Origin,
  version: ProtocolVersion,
  invocation: Invocation,
): Promise<Outcome> {
  const call = readCall(c, origin, version, publicUrl);
  await confirmExtensions(c, call, operations);
  return invocation(call);
}
