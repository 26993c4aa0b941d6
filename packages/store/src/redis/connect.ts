import type { EventEmitter } from "node:events";
import type { Logger } from "@longhaul/infra";
import { A2AError } from "@longhaul/protocol";
import type { Redis } from "ioredis";
import { type RedisAddress, targetOf } from "./clients.ts";
import { type Connection, isRefusedForGood } from "./connection.ts";
import { onEachNode } from "./nodes.ts";

/** Node's codes for a handshake that will fail in the same way the next time. */
const TLS_FAULT = /CERT|^ERR_(SSL|TLS)_|^UNABLE_TO_/;

/** Connects, and logs each outage once. If `patient`, waits for a Redis that is not up yet, but never for one that refuses us. */
export function connect(redis: Connection, where: RedisAddress, log: Logger, patient = true): Promise<void> {
  const address = targetOf(where)
    .nodes.map(({ host, port }) => `${host}:${port}`)
    .join();
  const events: EventEmitter = redis;
  let away = false;
  return new Promise((resolve, reject) => {
    const rejectIfLasting = (error: Error): void => {
      // What sentinels say reaches us only as text.
      if (isRefusedForGood(error) || /NOAUTH|WRONGPASS|ERR (unknown command|No such master)/.test(error.message)) {
        reject(new Error(`Redis at ${address} refused the connection: ${error.message} Check REDIS_URL.`));
      }
      if ("code" in error && TLS_FAULT.test(String(error.code))) {
        const advice = "Check REDIS_URL, LONGHAUL_REDIS_CA and, if Redis asks for one, LONGHAUL_REDIS_CERT.";
        reject(new Error(`TLS with Redis at ${address} failed: ${error.message.trim()}. ${advice}`));
      }
    };
    events.on("node error", rejectIfLasting).on("sentinelError", rejectIfLasting);
    events.on("error", (error: Error) => {
      rejectIfLasting(error);
      if (!patient)
        reject(
          new A2AError("UNAVAILABLE", `Redis at ${address} cannot be reached: ${error.message}. Check REDIS_URL.`),
        );
      if (!away) log.warn({ address, cause: error.message }, "Redis cannot be reached; trying until it can");
      away = true;
    });
    events.on("ready", () => {
      if (away) log.info({ address }, "Redis can be reached again");
      away = false;
      resolve();
    });
    // ioredis listens for one error on each socket. A TLS socket can raise a second, even in its handshake, which would
    // end the process. The socket is made just after this event.
    onEachNode(redis, (node) => node.on("connecting", () => setImmediate(() => node.stream?.on("error", () => {}))));
    onEachNode(redis, silenceAsking);
    redis.connect().catch(() => {}); // The error event has the cause, and ioredis goes on trying.
  });
}

/** While a slot migrates, ioredis sends ASKING and awaits no reply. If that fails, so does the command behind it. */
function silenceAsking(node: Redis): void {
  const asking = node.asking.bind(node);
  node.asking = (): Promise<"OK"> => asking().catch(() => "OK");
}
