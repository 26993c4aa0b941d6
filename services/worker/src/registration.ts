import { setTimeout as delay } from "node:timers/promises";
import type { Agent } from "@longhaul/agent";
import { type Logger, metrics } from "@longhaul/infra";
import { isOutage, outlastOutage, type Store, type WorkerPresence } from "@longhaul/store";
import { sweepLimits } from "./limits.ts";
import type { Runner } from "./runner.ts";

const ANNOUNCE_EVERY_MS = 1000;

interface AnnouncingOptions {
  store: Store;
  presence: WorkerPresence;
  runner: Runner;
  agents: Agent[];
  log: Logger;
  stopping: AbortSignal;
}

/** Publishes a worker and its agents for the first time. It keeps trying through an outage. */
export function register({ registry }: Store, presence: WorkerPresence, log: Logger): Promise<void> {
  return registry.announce(presence).catch((error: unknown) => {
    if (!isOutage(error)) throw error;
    log.warn({ err: error }, "Redis does not take the worker's agents; trying until it does");
    return outlastOutage(() => registry.announce(presence));
  });
}

/**
 * Renews the registration, publishes what the worker is running, and sweeps what has lapsed. Once `stopping` aborts, it
 * withdraws the registration and resolves.
 */
export async function keepAnnouncing({
  store,
  presence,
  runner,
  agents,
  log,
  stopping,
}: AnnouncingOptions): Promise<void> {
  metrics.slots.inc(presence.slots);
  while (await delay(ANNOUNCE_EVERY_MS, true, { signal: stopping }).catch(() => false)) {
    await store.registry
      .announce({ ...presence, running: runner.runs.length })
      .catch((error) => log.debug({ err: error }, "announcing the worker failed"));
    await store.runningSteps
      .publish(presence.id, runner.stepsOfLongRuns())
      .catch((error) => log.debug({ err: error }, "naming the running steps failed"));
    await store.oldManifests.sweep().catch((error) => log.debug({ err: error }, "removing old manifests failed"));
    await sweepLimits(store, agents).catch((error) => log.debug({ err: error }, "sweeping the limits failed"));
  }
  metrics.slots.dec(presence.slots);
  // If this fails, the registration lapses by itself.
  await store.registry.withdraw(presence.id).catch(() => {});
}
