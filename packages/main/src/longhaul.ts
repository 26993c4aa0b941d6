import type { IncomingMessage, ServerResponse } from "node:http";
import type { Agent, Duration } from "@longhaul/agent";
import type { TypedClient } from "@longhaul/client";
import { createFanout } from "@longhaul/fanout";
import { createGateway } from "@longhaul/gateway";
import { filterErrors, type Logger, type Settings, startTracing } from "@longhaul/infra";
import {
  ANONYMOUS,
  Authenticator,
  isLoopback,
  OPERATOR_OPERATIONS,
  Operations,
  readTlsFiles,
  Trail,
} from "@longhaul/operations";
import { type AppAuth, readSession, type Session } from "@longhaul/operations/app-session";
import { parseParams } from "@longhaul/protocol";
import { outlastOutage } from "@longhaul/store";
import {
  CardSigner,
  consoleSignIn,
  createHandlers,
  createMetricsApp,
  interfaceLister,
  listen,
  readCardKeys,
  toRequestListener,
} from "@longhaul/transports";
import { archiveInThread } from "./archiving/in-thread.ts";
import { inProcessClient } from "./in-process-client.ts";
import { ownPackage } from "./own-package.ts";
import { belowPublicPath } from "./public-path.ts";
import { RequestShutdown } from "./request-shutdown.ts";
import { openStorage } from "./storage.ts";
import type { OwnProcess } from "./watchdog/link.ts";
import { startWatchedWorker } from "./watchdog/watched-worker.ts";

/** Where to listen, in place of the `host` and `port` settings. */
export interface Address {
  host?: string;
  port?: number;
}

/** What a browser's token is for. */
export interface TokenRequest extends Pick<Session, "subject" | "tenant" | "scopes"> {
  /** The names of the agents that it may call. */
  agents: string[];
  /** The one conversation that it may use. Default: all of the user's. */
  contextId?: string;
  /** From a second to a day. Default: an hour. */
  ttl?: Duration;
}

export interface RunningWorker {
  /** Stops claiming tasks, gives running steps the `shutdownGrace` to finish, and hands the tasks over. */
  stop(): Promise<void>;
}

/** A connection to Longhaul's Redis, on which any of the services can run. */
export interface Longhaul {
  /** The gateway as a fetch handler, as in Hono's `app.mount("/ai", longhaul.fetch)` or a Next.js route. */
  readonly fetch: (request: Request, env?: object) => Promise<Response>;
  /** The gateway as a Node request listener, as in `createServer(longhaul.requestListener)`. */
  readonly requestListener: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
  /** Serves the gateway, streams included, on a port of its own. With the `grpcPort` setting, it serves gRPC too. */
  startGateway(address?: Address): Promise<{ url: string; grpcAddress?: string }>;
  /** Serves gRPC for a gateway that is mounted in your app. It needs `publicUrl`. The port defaults to `grpcPort`. */
  startGrpc(address?: Address): Promise<{ grpcAddress: string }>;
  /** Serves streams alone, at the gateway's paths. */
  startFanout(address?: Address): Promise<{ url: string }>;
  /** Runs the agents' tasks in this process. Resolves once the agents are registered. */
  startWorker(agents: Agent[]): Promise<RunningWorker>;
  /**
   * Calls an agent as one of your app's users, with no network and no credential. Any worker may run the task.
   *
   * @example const { data } = await longhaul.client(refunds, { as: { subject: user.id } }).run("refund", { orderId });
   */
  client<Defined extends Agent>(agent: Defined, options: { as: Session }): TypedClient<Defined>;
  /** Makes a short-lived token with which one user's browser can call some agents, as `POST /admin/tokens` does. */
  createToken(request: TokenRequest): Promise<{ token: string; expiresAt: string }>;
  /**
   * Gives requests and running steps the `shutdownGrace` to finish, ends streams so that they can resume elsewhere, stops
   * every service, and lets go of Redis.
   */
  close(): Promise<void>;
}

function once(action: () => Promise<void>): () => Promise<void> {
  let result: Promise<void> | undefined;
  return () => {
    result ??= action();
    return result;
  };
}

/** The gateway's URL for a caller who knows this machine by the host in `called`. */
function onHostOf(called: URL, gatewayUrl: string | undefined): string {
  return Object.assign(new URL(gatewayUrl ?? called), { hostname: called.hostname }).origin;
}

/** @internal The one place where the services are put together, for the commands and for `longhaul/server` alike. */
export async function openLonghaul(
  settings: Settings,
  logger: Logger,
  { ownProcess, ...appAuth }: AppAuth & { ownProcess?: OwnProcess } = {},
): Promise<Longhaul> {
  const { defaultAgent, publicUrl, concurrency, debug, jwtIssuer, jwtAudience = [] } = settings;
  const log = filterErrors(logger, settings);
  const flushSpans = await startTracing(log);
  const tls = readTlsFiles(settings);
  const signer = new CardSigner(await readCardKeys(settings), publicUrl);
  const signIn = consoleSignIn(settings);
  const authenticator = new Authenticator({ ...settings, ...appAuth }, log);
  const { store, redis, close: closeStorage } = await openStorage(settings, log);
  const closing = new AbortController();
  const publishAddress = (url: string): Promise<void> =>
    outlastOutage(() => store.registry.publishAddress(url), closing.signal);
  if (publicUrl) await publishAddress(publicUrl);
  const trail = new Trail(store, log, { ...settings, authenticates: authenticator.isOn });
  const operations = new Operations({
    store,
    log,
    caps: settings,
    pushAllow: settings.pushAllow,
    authenticator,
    audit: trail.recorder,
    defaultAgent,
  });
  const fanout = createFanout({ operations, log, publicUrl, heartbeatMs: settings.heartbeat });
  let grpcPort: number | undefined;
  const grpcAddress = (rootUrl: string): string | undefined =>
    settings.grpcPublicAddress ?? (grpcPort === undefined ? undefined : `${new URL(rootUrl).hostname}:${grpcPort}`);
  const gatewayAtRoot = createGateway({
    operations,
    streams: fanout.streams,
    log,
    publicUrl,
    grpcAddress,
    signer,
    signIn,
    identityProvider: jwtIssuer ? { issuer: jwtIssuer, audiences: jwtAudience } : undefined,
    version: ownPackage.version,
  });
  const gateway = belowPublicPath(gatewayAtRoot, publicUrl);

  const { metricsPort, metricsHost = settings.host } = settings;
  // Not among the services: it answers probes until the last of them has stopped.
  const metricsListener =
    metricsPort === undefined
      ? undefined
      : await listen(createMetricsApp(operations, log), { host: metricsHost, port: metricsPort }).catch(
          async (error: unknown) => {
            await closeStorage();
            throw error;
          },
        );
  if (metricsListener) log.info(`Metrics are served on ${metricsListener.url}/metrics`);

  const requests = new RequestShutdown(operations);
  const mounted = requests.counting(gateway.fetch);
  let gatewayUrl: string | undefined;
  const ownGateway = { app: gatewayAtRoot, rootUrl: () => publicUrl ?? gatewayUrl, closing: closing.signal };
  const stops = new Set<() => Promise<void>>();

  /** Starts a service, and makes sure that `close` stops it, even if it is still starting then. */
  async function run<Service>(
    start: () => Promise<Service>,
    end: (service: Service) => Promise<void>,
  ): Promise<{ service: Service; stop: () => Promise<void> }> {
    if (closing.signal.aborted) throw new Error("This Longhaul is closed.");
    const starting = start();
    const stop = once(() => starting.then(end, () => {}).finally(() => stops.delete(stop)));
    stops.add(stop);
    return { service: await starting, stop };
  }

  async function serve(
    name: string,
    app: Parameters<typeof listen>[0],
    address: Address = {},
  ): Promise<{ url: string }> {
    const { host = settings.host, port = settings.port } = address;
    authenticator.networkPolicy.checkListening(host);
    const { service } = await run(
      () => listen(app, { host, port, tls }),
      (listener) => requests.close(listener),
    );
    requests.watch(service);
    log.info(`The ${name} is listening on ${service.url}`);
    return { url: service.url };
  }

  async function serveGrpc(rootUrl: (called: URL) => string, address: Address): Promise<{ grpcAddress: string }> {
    const { host = settings.host, port = settings.grpcPort } = address;
    if (port === undefined) throw new Error("gRPC needs a port. Pass one, or set grpcPort.");
    authenticator.networkPolicy.checkListening(host);
    const binding = {
      operations,
      handlers: createHandlers(operations, interfaceLister(operations, grpcAddress), signer),
      log,
      rootUrl,
    };
    const { service } = await run(
      // Imported late, so that a process with no gRPC does not load it.
      async () => (await import("@longhaul/transports/grpc")).listenGrpc(binding, { host, port, tls }),
      (listener) => requests.close(listener),
    );
    grpcPort = service.port;
    log.info(`gRPC is served on ${service.address}`);
    return { grpcAddress: service.address };
  }

  return {
    fetch: mounted,
    requestListener: toRequestListener(mounted),

    async startGateway(address = {}): Promise<{ url: string; grpcAddress?: string }> {
      let url: string | undefined;
      // gRPC comes first, so that no card goes out without it.
      const grpc =
        settings.grpcPort === undefined
          ? {}
          : await serveGrpc((called) => publicUrl ?? onHostOf(called, url), { host: address.host });
      ({ url } = await serve("gateway", gateway, address));
      gatewayUrl = url;
      if (!publicUrl && isLoopback(address.host ?? settings.host)) await publishAddress(url);
      return { url, ...grpc };
    },

    async startGrpc(address = {}): Promise<{ grpcAddress: string }> {
      if (publicUrl) return serveGrpc(() => publicUrl, address);
      throw new Error("startGrpc needs publicUrl, since the cards that gRPC gives out name the gateway's URL.");
    },

    startFanout: (address) => serve("fanout", belowPublicPath(fanout.app, publicUrl), address),

    async startWorker(agents: Agent[]): Promise<RunningWorker> {
      const { stop } = await run(
        async () => {
          await trail.startSealing();
          return startWatchedWorker(
            {
              store,
              agents,
              operations,
              push: settings,
              retentionMs: settings.retention,
              runCacheBytes: settings.runCacheSize,
              concurrency,
              log,
              debug,
              // A host's process may be bundled, and then has no file to start a thread from.
              startArchiving:
                ownProcess && store.tiers.hasDatabase
                  ? () => archiveInThread({ settings, readable: ownProcess.readable }, log)
                  : undefined,
            },
            { settings, redis, ownProcess },
          );
        },
        (worker) => worker.stop(settings.shutdownGrace),
      );
      log.info(
        `The worker is running ${agents.map(({ manifest }) => `${manifest.name}@${manifest.version}`).join(", ")}`,
      );
      if (debug) log.warn("Debug mode is on: callers see the messages and stacks of agents' errors");
      return { stop };
    },

    client: (agent, options) =>
      inProcessClient(ownGateway, agent, readSession(options?.as, "The option `as` of client() is wrong")),

    async createToken(request): Promise<{ token: string; expiresAt: string }> {
      const name = "operator.createToken";
      const context = { caller: ANONYMOUS, signal: closing.signal };
      return operations.run[name](context, parseParams(OPERATOR_OPERATIONS[name].input, request));
    },

    close: once(async () => {
      closing.abort();
      try {
        await Promise.all([requests.begin(settings.shutdownGrace), ...[...stops].map((stop) => stop())]);
      } finally {
        await trail.close();
        await Promise.all([metricsListener?.close(), closeStorage(), flushSpans()]);
      }
    }),
  };
}
