import { setTimeout as delay } from "node:timers/promises";
import type { Agent } from "@longhaul/agent";
import type { Store } from "@longhaul/store";
import { Change, type Head, isTerminal, nextTimer } from "@longhaul/task";
import semver from "semver";
import { AgendaWatch } from "./agenda-watch.ts";
import { Crashes } from "./crashes.ts";
import type { ScheduleWatch } from "./schedule-watch.ts";

const LOOK_EVERY_MS = 2;

/**
 * Watches a store that only this process uses, and moves its time. Every write to a task is a commit, so wrapping
 * that one method shows all that happens, and the engine needs to know nothing of tests.
 */
export class World {
  readonly crashes: Crashes = new Crashes();
  /** The agents that have a worker. */
  agents: Agent[] = [];
  readonly #store: Store;
  readonly #agenda: AgendaWatch;
  readonly #schedules: ScheduleWatch;
  /** In the order in which the tasks were made. */
  readonly #heads: Map<string, Head> = new Map();
  /** The tasks whose run has crashed, until another claims them. */
  readonly #orphans: Set<string> = new Set();
  #ended = false;

  constructor(store: Store, schedules: ScheduleWatch) {
    this.#schedules = schedules;
    this.#store = store;
    this.#agenda = new AgendaWatch(store);
    const commit = store.tasks.commit.bind(store.tasks);
    store.tasks.commit = async (change, ...rest) => {
      // This process outlives every run, so no suspension needs a replay to confirm it, and `skip` would fire them all.
      if (change.head.run.phase === "idle" && change.head.run.recheckAt) change.setRun({ recheckAt: undefined });
      if (this.crashes.isDue(change, "before-record")) this.#crash(change);
      const result = await commit(change, ...rest);
      if (result.outcome !== "applied") return result;
      this.#observe(change);
      if (this.crashes.isDue(change, "after-record")) this.#crash(change);
      return result;
    };
  }

  /** Resolves once no task can do more by itself. A task retries by itself, so the clock skips each backoff. */
  async settle(): Promise<void> {
    await this.#untilIdle();
    while (this.#unfinished.some(({ waits }) => waits.some(({ kind }) => kind === "backoff"))) {
      this.#jump(this.#untilNextTimer);
      await this.#untilIdle();
    }
    if (await this.#schedules.advance({ waitingOnly: true })) await this.settle();
  }

  /** The same, after a write that is no commit. */
  settleAfterWrite(): Promise<void> {
    this.#agenda.lookAgain();
    return this.settle();
  }

  /**
   * Goes from timer to timer, so that a sleep which follows another starts in its turn. The real time that passes
   * meanwhile is not taken off, or three days would be a little too short for three sleeps of one.
   */
  async skip(milliseconds: number, { schedules = true } = {}): Promise<void> {
    for (let left = milliseconds; left > 0; ) {
      const jump = Math.min(left, this.#untilNextTimer, schedules ? await this.#schedules.untilNextTick() : Infinity);
      left -= jump;
      this.#jump(jump);
      await this.settle();
      if (schedules && (await this.#schedules.advance())) await this.settle();
    }
  }

  /** The ids of the tasks that this schedule has started, oldest first. */
  tasksOf(scheduleId: string): string[] {
    return [...this.#heads.values()].flatMap(({ id, labels, rerunOf, cleanupOf }) =>
      labels?.schedule === scheduleId && !rerunOf && !cleanupOf ? id : [],
    );
  }

  end(): void {
    this.#ended = true;
  }

  get #unfinished(): Head[] {
    return [...this.#heads.values()].filter(({ state }) => !isTerminal(state));
  }

  get #isBusy(): boolean {
    if (!this.#agenda.isDone || this.#untilNextTimer === 0) return true;
    return this.#unfinished.some((head, _, all) => this.#canRun(head, all));
  }

  get #untilNextTimer(): number {
    const next = this.#unfinished.reduce(
      (soonest, head) => Math.min(soonest, nextTimer(head) ?? Infinity),
      this.#agenda.nextBurst,
    );
    return Math.max(0, next - this.#store.clock.now());
  }

  #jump(milliseconds: number): void {
    this.#store.clock.skip(milliseconds);
    this.#agenda.lookAgain();
  }

  async #untilIdle(): Promise<void> {
    while (this.#isBusy) {
      if (this.#ended) throw new Error("The harness was closed while a task was still running.");
      // The queue drops this while the crashed run's job is still there, so it is repeated until the claim is seen.
      for (const head of this.#unfinished) if (this.#orphans.has(head.id)) await this.#requeue(head.id);
      if (!this.#agenda.isDone) this.#agenda.nudge();
      await delay(LOOK_EVERY_MS);
    }
  }

  /** An empty change adds a task's job if that is missing. */
  async #requeue(taskId: string): Promise<void> {
    const record = await this.#store.tasks.getLive(taskId);
    if (!record) return;
    const cause = { actor: { type: "worker", id: "harness" }, operation: "reconcile" } as const;
    await this.#store.tasks.commit(Change.to(record.head, cause, this.#store.clock.now()), record.revision);
  }

  #canRun(head: Head, unfinished: Head[]): boolean {
    if (head.run.phase !== "queued") return head.run.phase === "running";
    const hasWorker = this.agents.some(
      ({ manifest }) => manifest.name === head.agent && semver.major(manifest.version) === head.major,
    );
    return hasWorker && (!head.serial || unfinished.find((other) => contextOf(other) === contextOf(head)) === head);
  }

  #observe({ head, before, changesHead, journal, timeline }: Change): void {
    for (const entry of timeline) if (entry.type === "warning") process.emitWarning(entry.message, "LonghaulWarning");
    this.#agenda.lookAgain();
    if (changesHead) this.#heads.set(head.id, head);
    if (head.run.epoch !== before?.run.epoch) this.#orphans.delete(head.id);
    // A run sits out a short backoff with no wait to show for it, and reads the clock after this commit.
    for (const entry of journal) {
      if (entry.type === "retry") this.#jump(Math.min(entry.delayMs, this.#untilNextTimer));
    }
  }

  /** The run breaks off with no further write, and the task stays marked as running, just as a killed worker leaves it. */
  #crash({ head }: Change): never {
    this.#orphans.add(head.id);
    throw new Error("The test crashed this run.");
  }
}

function contextOf({ owner, agent, contextId }: Head): string {
  return JSON.stringify([owner.tenant, owner.subject, agent, contextId]);
}
