import { isIP } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import type { SecureContextOptions } from "node:tls";
import type { Logger } from "@longhaul/platform";
import { A2AError } from "@longhaul/protocol";
import { Redis, type RedisOptions } from "ioredis";
import { SCRIPTS } from "./scripts/index.ts";

const REPLY_TIMEOUT_MS = 5000;
const RETRY_PAUSE_MS = 200;

/** Replies that mean "not now", as opposed to a fault in the command. */
const PASSING_REFUSAL = /^(LOADING|READONLY|MASTERDOWN|BUSY|OOM|MISCONF|NOREPLICAS|TRYAGAIN|CLUSTERDOWN)\b/;

/** Node's codes for a handshake that will fail in the same way the next time. */
const TLS_FAULT = /CERT|^ERR_(SSL|TLS)_|^UNABLE_TO_/;

export interface RedisAddress {
  url: string;
  /** For a rediss:// URL. */
  tls?: Pick<SecureContextOptions, "ca" | "cert" | "key">;
}

function tlsOptions({ url, tls }: RedisAddress): RedisOptions {
  if (!url.startsWith("rediss:")) return {};
  // Hosted Redis is often routed by the name in the handshake, which ioredis leaves out.
  const host = new URL(url).hostname.replace(/^\[|\]$/g, "");
  return { tls: { ...tls, servername: isIP(host) ? undefined : host } };
}

const COMMON: RedisOptions = {
  lazyConnect: true,
  retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
  // After a failover the old master refuses writes until we let go of it.
  reconnectOnError: (error) => error.message.startsWith("READONLY"),
};

/** A connection whose commands fail within seconds while Redis is away, so that callers get a quick answer. */
export function promptConnection(address: RedisAddress): Redis {
  return new Redis(address.url, {
    ...COMMON,
    ...tlsOptions(address),
    scripts: SCRIPTS,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: REPLY_TIMEOUT_MS,
    socketTimeout: REPLY_TIMEOUT_MS,
    autoResubscribe: false,
  });
}

/** A connection whose commands wait for Redis to come back, as BullMQ requires. */
export function patientConnection(address: RedisAddress): Redis {
  return new Redis(address.url, { ...COMMON, ...tlsOptions(address), maxRetriesPerRequest: null });
}

/** Connects, and logs each outage once. If `patient`, waits for a Redis that is not up yet, but never for one that refuses us. */
export function connect(redis: Redis, log: Logger, patient = true): Promise<void> {
  const address = redis.options.path ?? `${redis.options.host}:${redis.options.port}`;
  let away = false;
  return new Promise((resolve, reject) => {
    redis.on("error", (error) => {
      if (error.name === "ReplyError" && !PASSING_REFUSAL.test(error.message)) {
        reject(new Error(`Redis at ${address} refused the connection: ${error.message} Check REDIS_URL.`));
      }
      if ("code" in error && TLS_FAULT.test(String(error.code))) {
        const advice = "Check REDIS_URL, LONGHAUL_REDIS_CA and, if Redis asks for one, LONGHAUL_REDIS_CERT.";
        reject(new Error(`TLS with Redis at ${address} failed: ${error.message.trim()}. ${advice}`));
      }
      if (!patient) reject(new Error(`Redis at ${address} cannot be reached: ${error.message}. Check REDIS_URL.`));
      if (!away) log.warn({ address, cause: error.message }, "Redis cannot be reached; trying until it can");
      away = true;
    });
    // ioredis listens for one error on each socket. A TLS socket can raise a second, even in its handshake, which would
    // end the process. The socket is made just after this event.
    redis.on("connecting", () => setImmediate(() => redis.stream?.on("error", () => {})));
    redis.on("ready", () => {
      if (away) log.info({ address }, "Redis can be reached again");
      away = false;
      resolve();
    });
    redis.connect().catch(() => {}); // The error event has the cause, and ioredis goes on trying.
  });
}

/** Awaits a command, and turns an outage into the protocol's error. The command may have run all the same. */
export async function reach<Reply>(command: Promise<Reply>): Promise<Reply> {
  try {
    return await command;
  } catch (cause) {
    if (cause instanceof Error && cause.name === "ReplyError" && !PASSING_REFUSAL.test(cause.message)) throw cause;
    throw new A2AError("UNAVAILABLE", "The task store cannot be reached. Send the same request again shortly.", {
      retryAfterSeconds: 1,
      cause,
    });
  }
}

export function isOutage(error: unknown): boolean {
  return error instanceof A2AError && error.reason === "UNAVAILABLE";
}

/** Repeats `work` for as long as Redis is away, or until `signal` aborts. */
export async function outlastOutage<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error) || signal.aborted) throw error;
      await delay(RETRY_PAUSE_MS);
    }
  }
}
