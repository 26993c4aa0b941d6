import { addA2ARoutes, addHealthRoutes, createApp, type EventStreamer } from "@longhaul/http";
import type { Operations } from "@longhaul/operations";
import type { Logger } from "@longhaul/platform";
import type { Hono } from "hono";
import { addAdminRoutes } from "./admin-routes.ts";
import { addDiscoveryRoutes } from "./discovery-routes.ts";
import { createHandlers } from "./handlers.ts";

export interface GatewayOptions {
  operations: Operations;
  streams: EventStreamer;
  log: Logger;
  /** Where callers reach the gateway, with any path prefix. Default: where each request was sent. */
  publicUrl?: string;
}

/**
 * The front door, as a Hono app. It adds no middleware outside its own routes, so it can be mounted in another app.
 *
 * @example app.route("/longhaul", createGateway({ operations, streams, log }));
 */
export function createGateway({ operations, streams, log, publicUrl }: GatewayOptions): Hono {
  const app = createApp(log);
  addHealthRoutes(app, operations);
  addDiscoveryRoutes(app, operations, publicUrl);
  addAdminRoutes(app, operations);
  addA2ARoutes(app, { operations, handlers: createHandlers(operations), streams, log, publicUrl });
  return app;
}
