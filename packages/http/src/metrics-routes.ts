import type { Operations } from "@longhaul/operations";
import type { Logger } from "@longhaul/platform";
import { METRICS_TYPE } from "@longhaul/telemetry";
import type { Context, Hono } from "hono";
import { readOrigin } from "./call.ts";
import { counted } from "./report.ts";
import { createApp } from "./respond.ts";
import { addHealthRoutes } from "./routes.ts";

function answer(c: Context, text: string): Response {
  return c.body(counted(c, text), 200, { "Content-Type": METRICS_TYPE });
}

/** For a port that callers reach. */
export function addMetricsRoute(app: Hono, operations: Operations): void {
  app.get("/metrics", async (c) => answer(c, await operations.metrics.readAs(await readOrigin(c, operations))));
}

/** What the metrics port serves. Whoever can reach that port may read it. */
export function createMetricsApp(operations: Operations, log: Logger): Hono {
  const app = createApp(log);
  addHealthRoutes(app, operations);
  return app.get("/metrics", async (c) => answer(c, await operations.metrics.read()));
}
