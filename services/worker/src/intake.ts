import { setTimeout as delay } from "node:timers/promises";
import type { Agent } from "@longhaul/agent";
import type { Logger } from "@longhaul/platform";
import type { HeldJob, QueueConsumer } from "@longhaul/store";
import type { Runner } from "./runner.ts";
import type { Slot, Slots } from "./slots.ts";

const PAUSE_AFTER_ERROR_MS = 500;

export interface IntakeOptions {
  slots: Slots;
  runner: Runner;
  log: Logger;
  stopping: AbortSignal;
}

/** Takes jobs from the worker's queues whenever it has a free slot. */
export class Intake {
  readonly #options: IntakeOptions;
  readonly #inHand: Set<Promise<void>> = new Set();
  #jobsTaken = 0;

  constructor(options: IntakeOptions) {
    this.#options = options;
  }

  /** Goes on until the worker stops. */
  async consume(agent: Agent, queue: QueueConsumer): Promise<void> {
    const { slots, log, stopping } = this.#options;
    // The queue that was served longest ago asks first, or one agent's or partition's backlog would take every slot.
    let servedAt = 0;
    for (await slots.whenRoom(servedAt); !stopping.aborted; await slots.whenRoom(servedAt)) {
      try {
        // A slot is not kept for a job that has yet to come, since another queue may need it meanwhile.
        const kept = slots.takeUpTo(queue.waiting);
        const jobs = kept.length > 0 ? await queue.several(kept.length) : [(await queue.next()) ?? []].flat();
        for (const job of jobs) {
          const slot = stopping.aborted ? undefined : (kept.pop() ?? slots.takeUpTo(1)[0]);
          if (slot) servedAt = ++this.#jobsTaken;
          this.#track(slot ? this.#work(agent, job, slot) : job.putBack());
        }
        for (const slot of kept) slot.release();
      } catch (error) {
        if (!stopping.aborted) log.warn({ err: error, agent: agent.manifest.name }, "taking a job failed");
        await delay(PAUSE_AFTER_ERROR_MS, undefined, { ref: false });
      }
    }
  }

  /** Resolves once no job is in hand. */
  async idle(): Promise<void> {
    while (this.#inHand.size > 0) await Promise.all(this.#inHand);
  }

  async #work(agent: Agent, job: HeldJob, slot: Slot): Promise<void> {
    const { runner, log } = this.#options;
    const done = await runner.handle(agent, job, slot).catch((error) => {
      // The task is still due, so the reconciler adds a new job.
      log.error({ err: error, taskId: job.taskId }, "a run broke off");
      return true;
    });
    slot.release();
    await (done ? job.finish() : job.putBack());
  }

  #track(work: Promise<void>): void {
    this.#inHand.add(work);
    work.finally(() => this.#inHand.delete(work));
  }
}
