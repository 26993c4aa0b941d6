import { once } from "node:events";
import { serve } from "@hono/node-server";
import type { Hono } from "hono";
import { z } from "zod";

/** Serves a stand-in for an outside service on loopback, and gives its URL. It does not keep the process alive. */
export async function serveOnLoopback(app: Hono): Promise<string> {
  const server = serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false });
  await once(server.unref(), "listening");
  return `http://127.0.0.1:${z.object({ port: z.number() }).parse(server.address()).port}`;
}
