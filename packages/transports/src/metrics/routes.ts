import type { Logger } from "@longhaul/infra";
import { METRICS_TYPE } from "@longhaul/infra";
import type { Operations } from "@longhaul/operations";
import type { Context, Hono } from "hono";
import { addHealthRoutes } from "../http/health.ts";
import { counted } from "../http/report.ts";
import { readOrigin } from "../http/request-context.ts";
import { createApp } from "../http/respond.ts";

function answer(c: Context, text: string): Response {
  return c.body(counted(c, text), 200, { "Content-Type": METRICS_TYPE });
}

/** For a port that callers reach. */
export function addMetricsRoute(app: Hono, operations: Operations): void {
  app.get("/metrics", async (c) =>
    answer(c, await operations.run["operator.readMetrics"](await readOrigin(c, operations))),
  );
}

/** What the metrics port serves. Whoever can reach that port may read it. */
export function createMetricsApp(operations: Operations, log: Logger): Hono {
  const app = createApp(log);
  addHealthRoutes(app, operations);
  return app.get("/metrics", async (c) => answer(c, await operations.metrics()));
}
