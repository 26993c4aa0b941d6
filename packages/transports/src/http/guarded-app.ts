import { Socket } from "node:net";
import { TLSSocket } from "node:tls";
import type { Logger } from "@longhaul/infra";
import type { Identity, InboundRequest, Operations, RawRequest } from "@longhaul/operations";
import type { Context, Hono, MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { addMetricsRoute } from "../metrics/routes.ts";
import { addHealthRoutes } from "./health.ts";
import { reportRequests } from "./report.ts";
import { createApp } from "./respond.ts";

declare module "hono" {
  interface ContextVariableMap {
    longhaulRequest: InboundRequest;
  }
}

const EXPOSED_HEADERS = [
  "Accept-Ranges",
  "Content-Disposition",
  "Content-Range",
  "A2A-Extensions",
  "X-A2A-Extensions",
  "ETag",
  "Mcp-Session-Id",
  "Retry-After",
  "WWW-Authenticate",
];
const PREFLIGHT_MAX_AGE_SECONDS = 600;

/** An app with the health routes and `/metrics`, whose other routes are reached only by what the network policy lets in. */
export function createGuardedApp(operations: Operations, log: Logger): Hono {
  const { access } = operations;
  const { corsOrigins, hsts } = access.networkPolicy;
  const app = createApp(log);

  // Headers are set on the way in, since a stream's have gone out before its handler returns.
  app.use((c, next) => {
    const inbound = access.networkPolicy.resolve(rawRequestOf(c));
    c.set("longhaulRequest", inbound);
    c.header("X-Content-Type-Options", "nosniff");
    // A shared cache knows to leave out what came with Authorization, but not what came with a key or a cookie.
    // A route overrides this with `c.header`: behind CORS, Hono puts what is set here above a response's own headers.
    c.header("Cache-Control", "no-store");
    if (hsts && inbound.url.protocol === "https:") c.header("Strict-Transport-Security", hsts);
    return next();
  });
  if (corsOrigins.length > 0) app.use(allowOrigins(corsOrigins));

  // Probes come straight to the process, by its address and without TLS.
  addHealthRoutes(app, operations);
  app.use(reportRequests(log));
  app.use((c, next) => {
    access.admit(c.get("longhaulRequest"));
    return next();
  });
  addMetricsRoute(app, operations);
  return app;
}

const CALLER: unique symbol = Symbol("caller");

/** The `env` for a request that is made in this process, as `caller`. It needs no credential. */
export function inProcess(caller: Identity): object {
  return { [CALLER]: caller };
}

function rawRequestOf(c: Context): RawRequest {
  const { method, url, headers } = c.req.raw;
  const socket: unknown = c.env?.incoming?.socket;
  if (!(socket instanceof Socket)) return { method, url, headers, socket: undefined, caller: c.env?.[CALLER] };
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
