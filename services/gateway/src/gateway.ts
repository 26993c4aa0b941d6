import type { Logger } from "@longhaul/infra";
import type { Operations } from "@longhaul/operations";
import type { CardSigner, ConsoleSignIn, McpOptions } from "@longhaul/transports";
import {
  addA2ARoutes,
  addCallbackRoute,
  addChatRoutes,
  addConsoleRoutes,
  addDiscoveryRoutes,
  addDocsRoutes,
  addDownloadRoute,
  addEventRoute,
  addLinkRoutes,
  addMcpRoutes,
  addOperatorRoutes,
  addUploadRoute,
  createGuardedApp,
  createHandlers,
  type EventStreamer,
  type GrpcAddress,
  interfaceLister,
} from "@longhaul/transports";
import type { Hono } from "hono";

export interface GatewayOptions {
  operations: Operations;
  streams: EventStreamer;
  log: Logger;
  /** Where callers reach the gateway, with any path prefix. Default: where each request was sent. */
  publicUrl?: string;
  grpcAddress: GrpcAddress;
  signer: CardSigner;
  /** How operators sign in to the console. */
  signIn: ConsoleSignIn;
  identityProvider?: McpOptions["identityProvider"];
  /** Longhaul's version, for the OpenAPI document. */
  version: string;
}

/** All of the gateway's HTTP routes, as one Hono app. */
export function createGateway(options: GatewayOptions): Hono {
  const { operations, streams, log, publicUrl, grpcAddress, signer } = options;
  const interfacesOf = interfaceLister(operations, grpcAddress);
  const app = createGuardedApp(operations, log);
  addDiscoveryRoutes(app, operations, publicUrl, interfacesOf, signer);
  addDocsRoutes(app, options);
  addConsoleRoutes(app, options.signIn);
  addOperatorRoutes(app, options);
  addUploadRoute(app, operations, publicUrl);
  addDownloadRoute(app, operations);
  addCallbackRoute(app, operations);
  addLinkRoutes(app, options);
  addEventRoute(app, operations);
  addMcpRoutes(app, options);
  addChatRoutes(app, options);
  addA2ARoutes(app, {
    operations,
    handlers: createHandlers(operations, interfacesOf, signer),
    streams,
    log,
    publicUrl,
  });
  return app;
}
