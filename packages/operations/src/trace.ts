import type { TraceContext } from "@longhaul/lifecycle";

const TRACEPARENT = /^(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$/;
const TRACESTATE = /^[ -~]{1,512}$/;

/** W3C Trace Context has a server ignore headers that it cannot read. */
export function readTrace(traceparent: string, tracestate: string): TraceContext | undefined {
  if (!TRACEPARENT.test(traceparent)) return undefined;
  return { traceparent, tracestate: TRACESTATE.test(tracestate) ? tracestate : undefined };
}
