import { Socket } from "node:net";
import { TLSSocket } from "node:tls";
import type { Arrival, Visit } from "@longhaul/auth";
import type { Operations } from "@longhaul/operations";
import type { Logger } from "@longhaul/platform";
import type { Context, Hono, MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { addMetricsRoute } from "./metrics-routes.ts";
import { reportRequests } from "./report.ts";
import { createApp } from "./respond.ts";
import { addHealthRoutes } from "./routes.ts";

declare module "hono" {
  interface ContextVariableMap {
    longhaulVisit: Visit;
  }
}

const EXPOSED_HEADERS = [
  "Accept-Ranges",
  "Content-Disposition",
  "Content-Range",
  "A2A-Extensions",
  "X-A2A-Extensions",
  "ETag",
  "Retry-After",
  "WWW-Authenticate",
];
const PREFLIGHT_MAX_AGE_SECONDS = 600;

/** An app with the health routes and `/metrics`, whose other routes are reached only by what the perimeter lets in. */
export function createGuardedApp(operations: Operations, log: Logger): Hono {
  const { gate } = operations;
  const { corsOrigins, hsts } = gate.perimeter;
  const app = createApp(log);

  // Headers are set on the way in, since a stream's have gone out before its handler returns.
  app.use((c, next) => {
    const visit = gate.perimeter.locate(arrivalOf(c));
    c.set("longhaulVisit", visit);
    c.header("X-Content-Type-Options", "nosniff");
    // A shared cache knows to leave out what came with Authorization, but not what came with a key or a cookie.
    // A route overrides this with `c.header`: behind CORS, Hono puts what is set here above a response's own headers.
    c.header("Cache-Control", "no-store");
    if (hsts && visit.url.protocol === "https:") c.header("Strict-Transport-Security", hsts);
    return next();
  });
  if (corsOrigins.length > 0) app.use(allowOrigins(corsOrigins));

  // Probes come straight to the process, by its address and without TLS.
  addHealthRoutes(app, operations);
  app.use(reportRequests(log));
  app.use((c, next) => {
    gate.admit(c.get("longhaulVisit"));
    return next();
  });
  addMetricsRoute(app, operations);
  return app;
}

function arrivalOf(c: Context): Arrival {
  const { method, url, headers } = c.req.raw;
  const socket: unknown = c.env?.incoming?.socket;
  if (!(socket instanceof Socket)) return { method, url, headers, socket: undefined };
  return {
    method,
    url,
    headers,
    socket: { address: socket.remoteAddress ?? "", encrypted: socket instanceof TLSSocket },
  };
}

/** Only an origin that is listed by name may send cookies. */
function allowOrigins(origins: string[]): MiddlewareHandler {
  const common = { exposeHeaders: EXPOSED_HEADERS, maxAge: PREFLIGHT_MAX_AGE_SECONDS };
  const listed = cors({ ...common, origin: origins, credentials: true });
  const other = cors({ ...common, origin: (origin) => (origin && origins.includes("*") ? "*" : null) });
  return (c, next) => (origins.includes(c.req.header("Origin") ?? "") ? listed : other)(c, next);
}
