// An entry point of its own, so that the watchdog thread can load it quickly, without the rest of the store.
import type { Logger } from "@longhaul/infra";
import { promptConnection, type RedisAddress } from "../redis/clients.ts";
import { Clock } from "../redis/clock.ts";
import { connect } from "../redis/connect.ts";
import { reach } from "../redis/connection.ts";
import { Keys, metaKey } from "../redis/keys.ts";
import type { WorkerEntry } from "./registry.ts";
import { type Holdings, WorkerLeases } from "./worker-leases.ts";

export interface StandInOptions extends RedisAddress {
  prefix: string;
  partitions: number;
  workerId: string;
  leaseMs: number;
  holdings: Holdings;
  log: Logger;
}

export interface StandIn {
  renew(): Promise<void>;
  close(): void;
}

/** Renews a worker's registration, locks and places over a connection of its own, while that worker cannot. */
export function openStandIn({ prefix, workerId, leaseMs, holdings, log, ...options }: StandInOptions): StandIn {
  const redis = promptConnection(options);
  const keys = new Keys(prefix, options.partitions);
  const clock = new Clock(redis, metaKey(prefix));
  const connected = connect(redis, options, log);
  connected.catch(() => {}); // `renew` reports it.

  async function renewRegistration(): Promise<void> {
    const [stored] = await Promise.all([reach(redis.hget(keys.registry("workers"), workerId)), clock.synchronize()]);
    if (!stored) return;
    const entry: WorkerEntry = { ...JSON.parse(stored), expiresAt: clock.now() + leaseMs };
    await reach(redis.renewWorker(keys.registry("workers"), workerId, JSON.stringify(entry)));
  }

  return {
    async renew(): Promise<void> {
      await connected;
      await Promise.all([new WorkerLeases(redis, keys).renew(workerId, holdings, leaseMs), renewRegistration()]);
    },
    close: () => redis.disconnect(),
  };
}
