import type { Logger } from "@longhaul/infra";
import type { Operations } from "@longhaul/operations";
import {
  addA2ARoutes,
  addDownloadRoute,
  createGuardedApp,
  createStreamer,
  type EventStreamer,
} from "@longhaul/transports";
import type { Hono } from "hono";

/** How long a reader may take nothing before its stream is ended. */
const STALL_MS = 60_000;

export interface FanoutOptions {
  operations: Operations;
  log: Logger;
  /** What links to files start with. Default: where each request was sent. */
  publicUrl?: string;
  /** The silence after which a stream gets a comment. Stock Python clients give up after 5 s of it. */
  heartbeatMs: number;
}

export interface Fanout {
  /** Serves subscriptions and downloads, at the gateway's paths, and the health routes. */
  app: Hono;
  /** What a gateway sends its streams through. */
  streams: EventStreamer;
}

export function createFanout({ operations, log, publicUrl, heartbeatMs }: FanoutOptions): Fanout {
  const streams = createStreamer({ log, heartbeatMs, stallMs: STALL_MS });
  const app = createGuardedApp(operations, log);
  addDownloadRoute(app, operations);
  addA2ARoutes(app, {
    operations,
    handlers: { subscribeToTask: operations.run.subscribeToTask },
    streams,
    log,
    publicUrl,
  });
  return { app, streams };
}
