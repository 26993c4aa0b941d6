import { setMaxListeners } from "node:events";
import { defer } from "../../test/support/cleanup.ts";
import { AGENT } from "../agent/plan.ts";
import type { Random } from "../random.ts";
import type { System } from "../system/system.ts";
import { now } from "../time.ts";
import { Caller, noteError } from "./caller.ts";
import type { Scenario } from "./mix.ts";
import { follow } from "./reader.ts";
import { type Receiver, startReceiver } from "./receiver.ts";
import { type Frame, fromTask, type Seen } from "./seen.ts";
import { Transport } from "./transport.ts";

/** Above the 30 s within which the run lane looks at every task, and a lease on top. */
const PATIENCE_MS = 45_000;
const READERS = 20;

/** All the callers of one agent. They give up together, once nothing has ended for a long time and no fault explains it. */
export class Crowd {
  readonly transport: Transport;
  readonly receiver: Receiver;
  /** Says whether a fault is under way. */
  isExcused: () => boolean = () => false;
  readonly #patience: AbortController = new AbortController();
  readonly #busy: Set<Promise<void>> = new Set();
  #onEnd: (() => void) | undefined;
  #lastNews: number = now();

  static async of(system: System, random: Random, agent: string = AGENT): Promise<Crowd> {
    return new Crowd(system, await startReceiver(random.fork("receiver")), agent);
  }

  private constructor(system: System, receiver: Receiver, agent: string) {
    setMaxListeners(0, this.#patience.signal);
    this.transport = new Transport(system, this.#patience.signal, agent);
    this.receiver = receiver;
    const watchdog = setInterval(() => {
      if (this.#busy.size === 0 || this.isExcused()) this.#lastNews = now();
      if (now() - this.#lastNews > PATIENCE_MS) this.#patience.abort();
    }, 250);
    defer(() => {
      clearInterval(watchdog);
      this.#patience.abort();
    });
  }

  get hasGivenUp(): boolean {
    return this.#patience.signal.aborted;
  }

  giveUp(): void {
    this.#patience.abort();
  }

  caller(scenario: Scenario, answersAfter?: Promise<void>): Caller {
    return new Caller(scenario, { transport: this.transport, receiver: this.receiver, answersAfter });
  }

  /** Counts work as under way until it ends. */
  track(work: Promise<void>): void {
    this.#busy.add(work);
    work.then(() => {
      this.#busy.delete(work);
      this.#lastNews = now();
      this.#onEnd?.();
    });
  }

  /** Resolves once at most this much work is under way. One waits at a time. */
  async whenAtMost(count: number): Promise<void> {
    while (this.#busy.size > count) {
      await new Promise<void>((resolve) => {
        this.#onEnd = resolve;
      });
    }
  }

  /** Reads each of the tasks, a few at a time. */
  async forEach(tasks: Seen[], read: (seen: Seen) => Promise<void>): Promise<void> {
    const left = tasks.values();
    const reader = async (): Promise<void> => {
      for (const seen of left) {
        const work = read(seen);
        this.track(work);
        await work;
      }
    };
    await Promise.all(Array.from({ length: READERS }, reader));
  }

  /** Reads a task's whole log, which waits for its end, and then the task. */
  async readBack(seen: Seen): Promise<void> {
    const { transport } = this;
    const [taskId] = seen.taskIds;
    if (taskId === undefined) return;
    const frames: Frame[] = [];
    seen.log = frames;
    try {
      await follow(transport, { taskId, frames });
      seen.task = fromTask(await transport.call("GetTask", { id: taskId, historyLength: 0 }));
    } catch (error) {
      noteError(seen, error);
    }
  }
}
