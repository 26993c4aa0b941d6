import type { Logger } from "@longhaul/platform";
import { RequestReport } from "@longhaul/telemetry";
import type { Context, MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import { bodySize } from "./body.ts";

declare module "hono" {
  interface ContextVariableMap {
    longhaulReport: RequestReport | undefined;
  }
}

const READS = ["GET", "HEAD", "OPTIONS"];

/** Logs, counts and traces each request. Neither a path nor a query is kept, since a callback's holds its secret. */
export function reportRequests(log: Logger): MiddlewareHandler {
  return async (c, next) => {
    const { headers, method } = c.req.raw;
    const operation = routeOf(c);
    const routine = operation === "other" || (operation !== "a2a" && READS.includes(method));
    const report = new RequestReport(log, { headers, operation, transport: "http", routine });
    c.set("longhaulReport", report);
    try {
      await report.run(next);
    } finally {
      report.inputBytes = bodySize(c.req.raw);
      report.names(c.req.param("taskId"));
      if (!report.isStreaming) report.end();
    }
  };
}

/** Middleware and the A2A bindings take all methods. A binding names the operation once it has read which it is. */
function routeOf(c: Context): string {
  const routes = matchedRoutes(c);
  const route = routes.find(({ method }) => method !== "ALL");
  if (route) return `${route.method} ${route.path}`;
  return routes.some(({ path }) => path.startsWith("/a2a") || path.startsWith("/agents/")) ? "a2a" : "other";
}

/** Counts a response's body, and gives it back. */
export function counted(c: Context, body: string): string {
  return c.get("longhaulReport")?.sent(body) ?? body;
}
