import type { Context, Hono } from "hono";
import { routePath } from "hono/route";
import { HttpError } from "../http/errors.ts";
import { AGENT_PARAM } from "../http/request-context.ts";
import type { BindingOptions } from "./binding.ts";
import { serveJsonRpc } from "./jsonrpc.ts";
import { serveRest } from "./rest.ts";

/** The base paths of the default agent and of a named one, as route patterns. */
export const AGENT_PATHS = ["/a2a", `/agents/:${AGENT_PARAM}`];

/** Serves JSON-RPC at each agent's base URL and REST below it. It takes every path there, so add it last. */
export function addA2ARoutes(app: Hono, options: BindingOptions): void {
  for (const base of AGENT_PATHS) {
    app.all(`${base}/*`, (c) => {
      c.get("longhaulReport")?.askedFor(c.req.param(AGENT_PARAM));
      const path = pathBelowBase(c);
      if (path) return serveRest(c, options, path);
      if (c.req.method === "POST") return serveJsonRpc(c, options);
      const message =
        "An agent's base URL takes JSON-RPC by POST. Its card is at /.well-known/agent-card.json below it.";
      throw new HttpError(405, "METHOD_NOT_FOUND", message, { Allow: "POST" });
    });
  }
}

/** What the route's `*` matched, still percent-encoded, with no empty segments. */
function pathBelowBase(c: Context): string {
  const baseLength = routePath(c).split("/").length - 1;
  const segments = new URL(c.req.url).pathname.split("/").slice(baseLength);
  return segments.map((segment) => segment && `/${segment}`).join("");
}
