import { once } from "node:events";
import { createServer, type Server, ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { isIPv6 } from "node:net";
import { getRequestListener, RequestError } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { TlsFiles } from "@longhaul/auth";
import { A2AError } from "@longhaul/protocol";
import type { Context, Hono } from "hono";
import { statusError } from "./errors.ts";

/** Longer than the 60 s for which common load balancers reuse an idle connection. */
const KEEP_ALIVE_MS = 65_000;

/** Node's own five minutes would cut off a large upload. A slow body is refused long before this, by its pace. */
const REQUEST_MS: number = 5 * 60 * 60 * 1000;

/** Room for the readers of a restarted replica, which all reconnect at once. */
const BACKLOG = 4096;

/** How long `close` lets requests in flight finish before it cuts their connections. */
export const CLOSE_GRACE_MS = 2000;
const CLOSE_POLL_MS = 20;

export interface ListenOptions {
  host: string;
  /** 0 takes any free port. */
  port: number;
  tls?: TlsFiles;
}

export interface Listener {
  url: string;
  close(): Promise<void>;
}

/**
 * Node's own response, where `listen` serves the request. A handler may write to it, and what it then returns is
 * ignored. In a user's server there is none, since their middleware expects to see every response.
 */
export function rawResponse(c: Context): ServerResponse | undefined {
  const response: unknown = c.env?.rawResponse;
  return response instanceof ServerResponse ? response : undefined;
}

const ADAPTER_OPTIONS = {
  // For a request of HTTP/1.0 with no Host header, which is how HAProxy checks health unless it is told otherwise.
  hostname: "localhost",
  /** A URL that the adapter refuses never reaches the app. */
  errorHandler(error: unknown): Response {
    if (!(error instanceof RequestError)) throw error;
    const refusal = new A2AError("INVALID_REQUEST", `The request's URL cannot be read. ${error.message}.`);
    return Response.json(statusError(refusal), { status: 400 });
  },
};

/** Serves an app over HTTP or, with `tls`, over HTTPS. */
export async function listen(app: Hono, { host, port, tls }: ListenOptions): Promise<Listener> {
  const handle = getRequestListener(async (request, { incoming, outgoing }) => {
    const response = await app.fetch(request, { incoming, outgoing, rawResponse: outgoing });
    return outgoing.headersSent ? RESPONSE_ALREADY_SENT : response;
  }, ADAPTER_OPTIONS);
  const options = { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: REQUEST_MS };
  const server = tls ? createTlsServer({ ...options, ...tls }, handle) : createServer(options, handle);
  try {
    await once(server.listen({ host, port, backlog: BACKLOG }), "listening");
  } catch (error) {
    throw cannotListen(hostAndPort(host, port), error);
  }
  const address = server.address();
  const boundPort = typeof address === "object" && address ? address.port : port;
  return { url: `${tls ? "https" : "http"}://${hostAndPort(host, boundPort)}`, close: () => close(server) };
}

export function hostAndPort(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export function cannotListen(address: string, cause: unknown): Error {
  return new Error(`Cannot listen on ${address}: ${explain(cause)}`, { cause });
}

function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  switch ("code" in error && error.code) {
    case "EADDRINUSE":
      return "the port is already in use. Stop what is using it, or choose another port.";
    case "EACCES":
      return "this user may not use that port. Choose one above 1023.";
    case "EADDRNOTAVAIL":
    case "ENOTFOUND":
      return "this machine has no such address.";
    default:
      return error.message;
  }
}

async function close(server: Server): Promise<void> {
  // Node closes only the connections that are idle right now; the others would linger for their keep-alive time.
  const sweep = setInterval(() => server.closeIdleConnections(), CLOSE_POLL_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(sweep);
  clearTimeout(deadline);
}
