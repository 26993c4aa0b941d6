import { addA2ARoutes, createGuardedApp, type EventStreamer } from "@longhaul/http";
import type { Operations } from "@longhaul/operations";
import type { Logger } from "@longhaul/platform";
import type { Hono } from "hono";
import { createStreamer } from "./streamer.ts";

export interface FanoutOptions {
  operations: Operations;
  log: Logger;
  /** The silence after which a stream gets a comment. Default 2 s, since stock Python clients give up after 5 s. */
  heartbeatMs?: number;
  /** How long a reader may take nothing before its stream is ended. Default 60 s. */
  stallMs?: number;
}

export interface Fanout {
  /** Serves subscriptions, at the gateway's paths, and the health routes. */
  app: Hono;
  /** What a gateway sends its streams through. */
  streams: EventStreamer;
}

export function createFanout({ operations, log, heartbeatMs = 2000, stallMs = 60_000 }: FanoutOptions): Fanout {
  const streams = createStreamer({ log, heartbeatMs, stallMs });
  const app = createGuardedApp(operations, log);
  addA2ARoutes(app, {
    operations,
    handlers: { subscribeToTask: (call, request) => operations.subscribeToTask(call, request) },
    streams,
    log,
  });
  return { app, streams };
}
