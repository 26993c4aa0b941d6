import type { TraceContext } from "@longhaul/lifecycle";
import type { Logger } from "@longhaul/platform";
import type { Store } from "@longhaul/store";
import type { Parents } from "../parents.ts";
import type { Lines } from "./lines.ts";

export interface OutsideParts {
  store: Store;
  parents: Parents;
  lines: Lines;
  log: Logger;
}

export const REMOVED = "It is no longer registered.";

export function traceHeaders(trace: TraceContext | undefined): Record<string, string> {
  if (!trace) return {};
  return { traceparent: trace.traceparent, ...(trace.tracestate && { tracestate: trace.tracestate }) };
}
