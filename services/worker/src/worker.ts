import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import type { Agent } from "@longhaul/agent";
import type { Recorder } from "@longhaul/audit";
import { Calls } from "@longhaul/calls";
import { type Logger, readSettings } from "@longhaul/platform";
import { isOutage, outlastOutage, type Store, type WorkerPresence } from "@longhaul/store";
import { metrics } from "@longhaul/telemetry";
import semver from "semver";
import { Chores } from "./chores.ts";
import { sweepFiles } from "./file-sweeps.ts";
import { Intake } from "./intake.ts";
import { sweepLimits } from "./limits.ts";
import { Courier } from "./push/courier.ts";
import type { PushSettings } from "./push/sender.ts";
import { Runner } from "./runner.ts";
import { Slots } from "./slots.ts";
import { startSweeper } from "./sweeper.ts";

const ANNOUNCE_EVERY_MS = 1000;
/** After the grace period: the time that the last commits get, if Redis is there to take them. */
const HAND_OVER_MS = 2000;

export interface WorkerOptions {
  store: Store;
  agents: Agent[];
  /** How many tasks may run at once, over all agents. Waiting tasks do not count. */
  concurrency: number;
  log: Logger;
  /** Records the messages that tasks send to other agents of this installation. */
  audit?: Recorder;
  /** Show stack traces to callers. */
  debug: boolean;
  /** Default: as with nothing set. */
  push?: PushSettings;
  /** How long finished tasks are kept. Default: for ever. */
  retentionMs?: number;
}

export interface Worker {
  /** Stops claiming, gives running steps `graceMs` to finish, and hands every task over. */
  stop(graceMs: number): Promise<void>;
}

/** Resolves once the agents are registered. */
export async function startWorker({ store, agents, concurrency, debug, ...options }: WorkerOptions): Promise<Worker> {
  refuseTwins(agents);
  const workerId = randomBytes(6).toString("hex");
  const log = options.log.child({ workerId });
  // The agents share one event loop, so the one that blocks it longest sets the lease of all.
  const leaseMs = Math.max(...agents.map((agent) => agent.leaseMs));
  const manifests = agents.map(({ manifest }) => (debug ? { ...manifest, debug } : manifest));
  const presence = {
    id: workerId,
    host: hostname(),
    manifests,
    slots: concurrency,
    startedAt: store.clock.now(),
    leaseMs,
  };
  const actor = { type: "worker", id: workerId } as const;
  // First, since a Redis that is full takes no registration until old tasks have made room.
  const stopSweeping = startSweeper({ store, actor, log, retentionMs: options.retentionMs ?? Infinity });
  await register(store, presence, log).catch((error: unknown) => {
    stopSweeping();
    throw error;
  });
  metrics.slots.inc(concurrency);

  const stopper = new AbortController();
  const stopping = stopper.signal;
  setMaxListeners(0, stopping);
  const slots = new Slots(concurrency);
  const calls = new Calls({ store, actor, log, pushAllow: options.push?.pushAllow, audit: options.audit });
  const runner = new Runner({ store, calls, workerId, leaseMs, slots, log, debug, stopping });
  const intake = new Intake({ slots, runner, log, stopping });
  const stopWatching = store.watchWorker(workerId, (taskId) => runner.notify(taskId));
  const chores = new Chores({ store, calls, log, actor });
  const courier = new Courier(store, options.push ?? readSettings({ env: {} }), log);
  const queues = agents.flatMap((agent) =>
    store.queues
      .consume(agent.manifest.name, semver.major(agent.manifest.version), leaseMs)
      .map((queue) => ({ agent, queue })),
  );
  for (const { agent, queue } of queues) intake.consume(agent, queue);

  sweepFiles(store, log, stopping);
  const announcing = (async () => {
    while (await delay(ANNOUNCE_EVERY_MS, true, { signal: stopping }).catch(() => false)) {
      await store.registry
        .announce({ ...presence, running: [...runner.runs].length })
        .catch((error) => log.debug({ err: error }, "announcing the worker failed"));
      // Not awaited: a slow agent must not hold up the next announcement.
      calls.checkCards().catch((error) => log.debug({ err: error }, "checking the outside agents failed"));
      await sweepLimits(store, agents).catch((error) => log.debug({ err: error }, "sweeping the limits failed"));
    }
    metrics.slots.dec(concurrency);
    await store.registry.withdraw(workerId).catch(() => {}); // Then its registration lapses.
  })();

  const idleWithin = (milliseconds: number): Promise<unknown> =>
    Promise.race([Promise.all([announcing, intake.idle()]), delay(milliseconds, undefined, { ref: false })]);

  return {
    async stop(graceMs: number): Promise<void> {
      stopper.abort();
      for (const run of runner.runs) run.yield();
      await idleWithin(graceMs);
      for (const run of runner.runs) run.handOver();
      await idleWithin(HAND_OVER_MS);
      for (const run of runner.runs) run.abandon();
      chores.stop();
      stopSweeping();
      await courier.stop(Math.min(graceMs, HAND_OVER_MS));
      stopWatching();
      await Promise.all(queues.map(({ queue }) => queue.close()));
    },
  };
}

function register({ registry }: Store, presence: WorkerPresence, log: Logger): Promise<void> {
  return registry.announce(presence).catch((error: unknown) => {
    if (!isOutage(error)) throw error;
    log.warn({ err: error }, "Redis does not take the worker's agents; trying until it does");
    return outlastOutage(() => registry.announce(presence));
  });
}

function refuseTwins(agents: Agent[]): void {
  if (agents.length === 0) throw new Error("A worker needs at least one agent.");
  const seen = new Set<string>();
  for (const { manifest } of agents) {
    const version = `${JSON.stringify(manifest.name)} with major version ${semver.major(manifest.version)}`;
    if (seen.has(version)) throw new Error(`Two agents are named ${version}. Rename one, or load only one.`);
    seen.add(version);
  }
}
