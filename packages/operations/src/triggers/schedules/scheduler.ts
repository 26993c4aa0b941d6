import type { Logger } from "@longhaul/infra";
import type { AgentManifest } from "@longhaul/protocol";
import type { Schedule, Store, Tick } from "@longhaul/store";
import { isTerminal } from "@longhaul/task";
import { isoTime } from "../../iso-time.ts";
import type { SendMessage } from "../../runtime.ts";
import { type Started, startTask } from "../start-task.ts";
import { hasWork, recordStart, takeTicks } from "./decisions.ts";
import { adopt, type Build, conform, declaredBy, declaredId, digestOf } from "./declarations.ts";

/** How long a schedule that has no more ticks stays listed, unless a skill declares it. */
const KEPT_MS: number = 7 * 86_400_000;
/** A tick that waits is looked at again after a tenth of the time that its task has run, or its workers have been away. */
const RECHECK_MS = { least: 200, most: 30_000 };
/** How often an agent's builds are compared: while several are live, and otherwise. A worker's start does not wait for it. */
const COMPARE_MS = { deploying: 1000, steady: 30_000 };

export interface SchedulerParts {
  store: Pick<Store, "schedules" | "tasks" | "registry" | "clock" | "agenda">;
  sendMessage: SendMessage;
  log: Logger;
}

/**
 * Turns ticks into tasks. A tick is first stored as starting, then its task is made, and then that is recorded. The task's
 * id follows from the tick, so any number of processes can repeat the last two steps, and there is still one task.
 */
export class Scheduler {
  readonly #parts: SchedulerParts;

  constructor(parts: SchedulerParts) {
    this.#parts = parts;
  }

  /** Does all that a schedule has to do now. Gives the time when it next has to be looked at, if ever. */
  async advance(id: string, signal?: AbortSignal): Promise<number | undefined> {
    const { schedules, clock } = this.#parts.store;
    let schedule = await schedules.update(id, (known) => this.#decide(known));
    while (schedule?.starting) {
      signal?.throwIfAborted();
      const tick = schedule.starting;
      const started = await this.#start(schedule, tick);
      schedule = await schedules.update(id, (known) =>
        this.#decide(known && recordStart(known, tick, started, clock.now())),
      );
    }
    return schedule && dueAt(schedule, clock.now());
  }

  /** Makes the task of the tick that is starting, for a process that does not hold the schedule's entry in the agenda. */
  async finishStart(schedule: Schedule, tick: Tick): Promise<Started> {
    const started = await this.#start(schedule, tick);
    const { schedules, clock } = this.#parts.store;
    await schedules.update(schedule.id, (known) => known && recordStart(known, tick, started, clock.now()), {
      wake: true,
    });
    return started;
  }

  /** Whether the schedule's rule lets no task start now. */
  async isBlocked({ rule, latestTask }: Schedule): Promise<boolean> {
    if (rule.overlap === "allow" || !latestTask) return false;
    const [head] = await this.#parts.store.tasks.heads([latestTask.id]);
    return head !== undefined && !isTerminal(head.state);
  }

  /** For a worker that has just registered these. An agent that never had a schedule costs one read. */
  async announce(manifests: AgentManifest[]): Promise<void> {
    const { schedules, agenda, clock } = this.#parts.store;
    for (const manifest of manifests) {
      if (declaredBy(manifest).length === 0 && !(await schedules.declarations(manifest.name))) continue;
      await this.compareBuilds(manifest.name);
      await agenda.put("declarations", 0, manifest.name, clock.now());
    }
  }

  /** Puts the schedules of an agent's deciding build in force. Gives the time of the next comparison, if one is needed. */
  async compareBuilds(agent: string): Promise<number | undefined> {
    const { schedules, clock } = this.#parts.store;
    let builds: Build[] = [];
    // The builds are read after the record, so that they include the one which it was adopted from.
    const declarations = await schedules.updateDeclarations(
      agent,
      async (known) => {
        builds = await this.#builds(agent);
        return adopt(known, builds, clock.now());
      },
      { wake: true },
    );
    if (!declarations) return undefined;

    const ids = new Set(declarations.schedules.map(([skill]) => declaredId(agent, skill)));
    for await (const { id } of schedules.list({ declaredBy: agent })) ids.add(id);
    for (const id of ids) await schedules.update(id, (known) => this.#conform(id, agent, known), { wake: true });

    const current = digestOf(declarations.schedules);
    const isDeploying = builds.some(({ manifest }) => digestOf(declaredBy(manifest)) !== current);
    return clock.now() + (isDeploying ? COMPARE_MS.deploying : COMPARE_MS.steady);
  }

  /** The declarations are read after the schedule, so a write that succeeds never takes it back to an earlier build. */
  async #conform(id: string, agent: string, known: Schedule | undefined): Promise<Schedule | undefined> {
    const { schedules, clock } = this.#parts.store;
    return conform(id, known, await schedules.declarations(agent), clock.now());
  }

  async #decide(known: Schedule | undefined): Promise<Schedule | undefined> {
    const schedule = known?.declared ? await this.#conform(known.id, known.agent, known) : known;
    if (!schedule || schedule.starting) return schedule;
    const { clock, registry } = this.#parts.store;
    const now = clock.now();
    if (!hasWork(schedule, now)) return expiresAt(schedule) <= now ? undefined : schedule;

    // With no worker the agent is in an outage. Otherwise one that has been retired would get tasks for ever.
    const upSince = await registry.upSince(schedule.agent);
    if (upSince === undefined) return schedule;
    return takeTicks(schedule, { now, upSince, isBlocked: await this.isBlocked(schedule) });
  }

  async #start({ id, agent, skill, owner, scopes, rule }: Schedule, { at, request }: Tick): Promise<Started> {
    const started = await startTask(this.#parts, {
      agent,
      skill,
      owner,
      scopes,
      input: rule.input,
      labels: { ...rule.labels, schedule: id },
      metadata: { scheduledAt: isoTime(at) },
      key: `schedule ${id} ${request === undefined ? at : `request ${request}`}`,
      since: at,
    });
    // The refusal may quote the input, so only operators read it.
    if ("refusal" in started) this.#parts.log.warn({ agent, skill, scheduleId: id }, "A schedule's task was refused");
    return started;
  }

  async #builds(agent: string): Promise<Build[]> {
    return (await this.#parts.store.registry.workers()).flatMap(({ manifests, startedAt }) =>
      manifests.flatMap((manifest) => (manifest.name === agent ? { manifest, startedAt } : [])),
    );
  }
}

function dueAt(schedule: Schedule, now: number): number | undefined {
  const { paused, nextAt = Infinity, waiting, latestTask } = schedule;
  const waitedMs = now - Math.min(nextAt, waiting.length > 0 ? (latestTask?.startedAt ?? now) : Infinity);
  const recheckAt =
    waitedMs < 0 ? Infinity : now + Math.min(Math.max(Math.round(waitedMs / 10), RECHECK_MS.least), RECHECK_MS.most);
  const at = paused ? expiresAt(schedule) : Math.min(nextAt > now ? nextAt : Infinity, recheckAt, expiresAt(schedule));
  return at === Infinity ? undefined : at;
}

function expiresAt({ declared, nextAt, waiting, runs, createdAt }: Schedule): number {
  if (declared || nextAt !== undefined || waiting.length > 0) return Infinity;
  return Math.max(createdAt, ...runs.map(({ at }) => at)) + KEPT_MS;
}
