import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import type { Agent } from "@longhaul/agent";
import { RunCache, runningCode } from "@longhaul/engine";
import { type Logger, readSettings, shortenable } from "@longhaul/infra";
import { Calls, Operations, Scheduler } from "@longhaul/operations";
import { outlastOutage, type Store } from "@longhaul/store";
import semver from "semver";
import { AgendaRunner } from "./agenda/agenda-runner.ts";
import { removalHandlers, workHandlers } from "./agenda/handlers.ts";
import { startArchiving } from "./archiving.ts";
import { CrashTrace, type Scene } from "./crashes/crash-trace.ts";
import { containStrayErrors } from "./crashes/stray-errors.ts";
import { Suspects } from "./crashes/suspects.ts";
import { Intake } from "./intake.ts";
import { capsOf } from "./limits.ts";
import { keepAnnouncing, register } from "./registration.ts";
import { Runner } from "./runner.ts";
import { Slots } from "./slots.ts";
import { replaceDeadWorkers, type TakeoverOptions } from "./takeover.ts";
import type { PushSettings } from "./webhooks/client.ts";
import { WebhookSender } from "./webhooks/sender.ts";

/** After the grace period: the time that the last commits get, if Redis is there to take them. */
const HAND_OVER_MS = 2000;

export interface WorkerOptions {
  store: Store;
  agents: Agent[];
  /** How many tasks may run at once, over all agents. Waiting tasks do not count. */
  concurrency: number;
  log: Logger;
  /** What tasks send to other agents of this installation goes through these. Default: with no audit trail. */
  operations?: Operations;
  /** Show stack traces to callers. */
  debug: boolean;
  /** Default: as with nothing set. */
  push?: PushSettings;
  /** How long finished tasks are kept. Default: for ever. */
  retentionMs?: number;
  /** An open file in which to trace the code of runs that follow a crash. */
  traceFd?: number;
  /** The memory for executors that wait for their tasks' next runs. Default: none, so that every run is a replay. */
  runCacheBytes?: number;
  /** Default: on the worker's own event loop. */
  startArchiving?: typeof startArchiving;
}

export interface Worker {
  workerId: string;
  leaseMs: number;
  holdings: TakeoverOptions["holdings"];
  /** Its runs, and whose code has made this call. */
  scene(): Scene;
  /** Stops claiming, gives running steps `graceMs` to finish, and hands every task over. */
  stop(graceMs: number): Promise<void>;
}

/** Resolves once the agents are registered. */
export async function startWorker({ store, agents, concurrency, debug, ...options }: WorkerOptions): Promise<Worker> {
  checkAgents(agents);
  const workerId = randomBytes(6).toString("hex");
  const log = options.log.child({ workerId });
  // The agents share one event loop, so the one that blocks it longest sets the lease of all.
  const leaseMs = shortenable("LEASE", Math.max(...agents.map((agent) => agent.leaseMs)));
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
  const { sendMessage } = (options.operations ?? new Operations({ store, log })).run;
  const calls = new Calls({ store, actor, log, pushAllow: options.push?.pushAllow, sendMessage });
  const webhooks = new WebhookSender(store, options.push ?? readSettings({ env: {} }), log);
  const scheduler = new Scheduler({ store, sendMessage, log });
  const context = {
    store,
    actor,
    calls,
    scheduler,
    sendMessage,
    webhooks,
    retentionMs: options.retentionMs ?? Infinity,
  };
  const agenda = new AgendaRunner(store, log);
  // Removal starts first, since a Redis that is full takes no registration until old tasks have made room.
  agenda.start(removalHandlers(context));
  const stopArchiving = (options.startArchiving ?? startArchiving)({ store, log, retentionMs: context.retentionMs });
  await register(store, presence, log).catch(async (error: unknown) => {
    await Promise.all([agenda.stop(0), stopArchiving()]);
    throw error;
  });
  await outlastOutage(() => store.agenda.put("upkeep", 0, "archive", 0));
  await outlastOutage(() => scheduler.announce(manifests));

  const stopper = new AbortController();
  const stopping = stopper.signal;
  setMaxListeners(0, stopping);
  const slots = new Slots(concurrency, new Suspects(stopping));
  const trace = options.traceFd === undefined ? undefined : new CrashTrace(options.traceFd);
  containStrayErrors();
  const cache = new RunCache(options.runCacheBytes ?? 0);
  const runner = new Runner({ cache, store, calls, workerId, leaseMs, trace, log, debug, stopping });
  const intake = new Intake({ slots, runner, log, stopping });
  const stopWatching = store.tasks.watchWorker(workerId, (taskId) => runner.notify(taskId));
  agenda.start(workHandlers(context));
  const queues = agents.flatMap((agent) =>
    store.queues
      .consume(agent.manifest.name, semver.major(agent.manifest.version), { workerId, leaseMs })
      .map((queue) => ({ agent, queue })),
  );
  for (const { agent, queue } of queues) intake.consume(agent, queue);
  const holdings = {
    queues: agents.map(({ manifest }) => ({ agent: manifest.name, major: semver.major(manifest.version) })),
    limits: capsOf(agents),
  };
  const stopListening = store.presence.listen(workerId);
  void replaceDeadWorkers({ store, workerId, holdings, log, stopping });

  const announcing = keepAnnouncing({ store, presence, runner, agents, log, stopping });

  const idleWithin = (milliseconds: number): Promise<unknown> =>
    Promise.race([Promise.all([announcing, intake.idle()]), delay(milliseconds, undefined, { ref: false })]);

  return {
    workerId,
    leaseMs,
    holdings,
    scene: () => ({ runs: runner.refs, running: runningCode() }),
    async stop(graceMs: number): Promise<void> {
      stopper.abort();
      for (const run of runner.runs) run.yield();
      await idleWithin(graceMs);
      for (const run of runner.runs) run.handOver();
      await idleWithin(HAND_OVER_MS);
      for (const run of runner.runs) run.abandon();
      cache.clear();
      await Promise.all([agenda.stop(Math.min(graceMs, HAND_OVER_MS)), stopArchiving()]);
      stopWatching();
      stopListening();
      await Promise.all(queues.map(({ queue }) => queue.close()));
    },
  };
}

function checkAgents(agents: Agent[]): void {
  if (agents.length === 0) throw new Error("A worker needs at least one agent.");
  const seen = new Set<string>();
  for (const { manifest } of agents) {
    const version = `${JSON.stringify(manifest.name)} with major version ${semver.major(manifest.version)}`;
    if (seen.has(version)) throw new Error(`Two agents are named ${version}. Rename one, or load only one.`);
    seen.add(version);
  }
}
