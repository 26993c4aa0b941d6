import { setTimeout as delay } from "node:timers/promises";
import type { Agent } from "@longhaul/agent";
import type { Calls } from "@longhaul/calls";
import { Run, type RunOptions } from "@longhaul/engine";
import { Change, type ClaimResult, claimTask, type Head, isOwnedBy } from "@longhaul/lifecycle";
import type { Logger } from "@longhaul/platform";
import { type HeldJob, isGone, outlastOutage, type Store, type TaskRecord, Writer } from "@longhaul/store";
import { withinTaskCap } from "./limits.ts";
import type { Slot, Slots } from "./slots.ts";

/** How long a job for a newer build is held before it goes back, so that it does not spin between us and the queue. */
const PASS_ON_DELAY_MS = 200;

export interface RunnerOptions {
  store: Store;
  calls: Calls;
  workerId: string;
  leaseMs: number;
  slots: Slots;
  log: Logger;
  debug: boolean;
  /** Aborts when the worker stops claiming. */
  stopping: AbortSignal;
}

type Claim = Pick<RunOptions, "claimed" | "writer" | "unsent">;

/** Turns jobs into runs, and keeps the runs that are live. */
export class Runner {
  readonly #options: RunnerOptions;
  readonly #live: Map<string, { run: Run; epoch: number; done: Promise<void> }> = new Map();

  constructor(options: RunnerOptions) {
    this.#options = options;
  }

  get runs(): Run[] {
    return [...this.#live.values()].map(({ run }) => run);
  }

  /** Tells one run, or all, to look at its task again. */
  notify(taskId: string | undefined): void {
    if (taskId === undefined) for (const run of this.runs) run.notify();
    else this.#live.get(taskId)?.run.notify();
  }

  /** Does what a job calls for, if anything. Resolves to false if the job is for another worker to do. */
  async handle(agent: Agent, job: HeldJob, slot: Slot): Promise<boolean> {
    const { store, stopping } = this.#options;
    while (!stopping.aborted) {
      const record = await outlastOutage(() => store.tasks.read(job.taskId, "run"), stopping);
      if (!record) return true;
      // The job's lock lapsed, as it does in a long outage, but our own run is still the owner.
      const live = this.#live.get(job.taskId);
      if (live && isOwnedBy(record.head, live.epoch) && record.head.run.wake === job.wake) {
        await live.done;
        return true;
      }
      if (await this.#needsNewerBuild(agent, record.head)) return delay(PASS_ON_DELAY_MS, false);

      const result = await withinTaskCap(this.#options, { agent, task: record, job }, () =>
        this.#claimAndRun(agent, record, job, slot),
      );
      if (result === "stopping") break;
      if (result !== "must-run-alone") return true;
      const isAlone = slot.becomeAlone();
      for (const run of this.runs) run.yield();
      await isAlone;
    }
    return false;
  }

  /** In a rolling deploy, a task for a skill that was just added can reach a worker that lacks it. */
  async #needsNewerBuild({ manifest, skills }: Agent, head: Head): Promise<boolean> {
    if (skills.has(head.skill) || head.run.phase === "idle") return false;
    return this.#options.store.registry.hasWorkerFor(manifest.name, head.major, head.skill);
  }

  async #claimAndRun(agent: Agent, record: TaskRecord, job: HeldJob, slot: Slot): Promise<ClaimResult | "stopping"> {
    const { store, workerId, stopping } = this.#options;
    const { head, revision } = record;
    const cause = { actor: { type: "worker", id: workerId }, operation: "claim" } as const;
    const claimant = { wake: job.wake, stalled: job.stalled, worker: workerId, alone: slot.isAlone() };

    // The claim goes with the run's first commit, but only on a first try: after that a crash has to be counted, and a
    // task that others keep changing would never start.
    if (head.run.phase === "queued" && head.run.crashes === 0 && !job.stalled) {
      const claim = Change.to(head, cause, store.clock.now());
      const result = claimTask(claim, claimant);
      if (result !== "claimed") return result;
      const unsent = { writer: new Writer(), claimed: { head: claim.head, revision }, unsent: { claim, record } };
      if (await this.#run(agent, unsent, slot)) return result;
      if (stopping.aborted) return "stopping";
    }

    const writer = new Writer();
    let result = "stale" as ClaimResult;
    const decide = (change: Change): void => {
      // Whoever has claimed it since we read it got the job after our lock had lapsed, and is no dead owner.
      result = change.head.run.epoch === head.run.epoch ? claimTask(change, claimant) : "stale";
    };
    const committed = await store
      .update(record, cause, decide, { writer, persistUntil: stopping })
      .catch((error) => (isGone(error) ? undefined : Promise.reject(error)));
    if (committed?.outcome !== "applied") return "stale";
    if (result === "claimed") await this.#run(agent, { writer, claimed: committed.version }, slot);
    return result;
  }

  /** Resolves to false if the run was over before its claim was stored. Nothing of it counts then, not even an error. */
  async #run(agent: Agent, claim: Claim, slot: Slot): Promise<boolean> {
    const { id, run: state } = claim.claimed.head;
    const { slots, stopping } = this.#options;
    const onCommit = (head: Head): void => {
      if (head.run.crashes === 0) slot.rejoin();
    };
    const run = new Run({ agent, onCommit, ...claim, ...this.#options });
    if (stopping.aborted || (slots.wantedAlone && !slot.isAlone())) run.yield();

    this.#live.get(id)?.run.notify();
    const entry = { run, epoch: state.epoch, done: run.run() };
    this.#live.set(id, entry);
    try {
      await entry.done;
    } catch (error) {
      if (run.hasClaimed) throw error;
    } finally {
      if (this.#live.get(id) === entry) this.#live.delete(id);
    }
    return run.hasClaimed;
  }
}
