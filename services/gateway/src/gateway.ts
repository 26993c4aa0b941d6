import { addA2ARoutes, addDownloadRoute, addUploadRoute, createGuardedApp, type EventStreamer } from "@longhaul/http";
import type { Operations } from "@longhaul/operations";
import type { Logger } from "@longhaul/platform";
import type { Hono } from "hono";
import { addAdminRoutes } from "./admin-routes.ts";
import { addCallbackRoute } from "./callback-route.ts";
import type { CardSigner } from "./card-signer.ts";
import type { ConsoleSignIn } from "./console-page.ts";
import { addConsoleRoutes } from "./console-routes.ts";
import { addDiscoveryRoutes } from "./discovery-routes.ts";
import { addDocsRoutes } from "./docs-routes.ts";
import { createHandlers } from "./handlers.ts";
import { type GrpcAddress, interfaceLister } from "./interfaces.ts";

export interface GatewayOptions {
  operations: Operations;
  streams: EventStreamer;
  log: Logger;
  /** Where callers reach the gateway, with any path prefix. Default: where each request was sent. */
  publicUrl?: string;
  grpcAddress?: GrpcAddress;
  signer: CardSigner;
  /** How operators sign in to the console. */
  signIn?: ConsoleSignIn;
  /** Gives Longhaul's own. */
  version(): Promise<string>;
}

/**
 * The front door, as a Hono app. Mount it below a path of its own in another app, since it guards all that is there.
 *
 * @example app.route("/longhaul", createGateway({ operations, streams, log, signer, version }));
 */
export function createGateway(options: GatewayOptions): Hono {
  const { operations, streams, log, publicUrl, grpcAddress, signer } = options;
  const interfacesOf = interfaceLister(operations, grpcAddress);
  const app = createGuardedApp(operations, log);
  addDiscoveryRoutes(app, operations, publicUrl, interfacesOf, signer);
  addDocsRoutes(app, options);
  addConsoleRoutes(app, options.signIn);
  addAdminRoutes(app, options);
  addUploadRoute(app, operations, publicUrl);
  addDownloadRoute(app, operations);
  addCallbackRoute(app, operations);
  addA2ARoutes(app, {
    operations,
    handlers: createHandlers(operations, interfacesOf, signer),
    streams,
    log,
    publicUrl,
  });
  return app;
}
