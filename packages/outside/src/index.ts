import type { Destinations } from "@longhaul/outbound";
import type { Access } from "./agent.ts";
import type { Line } from "./line.ts";

export * from "./agent.ts";
export { LineError } from "./errors.ts";
export { afterCall, afterCheck, firstHealth, isHealthy, problemOf } from "./health.ts";
export type { Line };

/** The client is loaded only by a process that reaches an outside agent. */
export async function openLine(access: Access, destinations: Destinations): Promise<Line> {
  return new (await import("./line.ts")).Line(access, destinations);
}
