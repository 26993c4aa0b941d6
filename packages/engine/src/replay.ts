import type { Agent } from "@longhaul/agent";
import type { Calls } from "@longhaul/calls";
import type { Head } from "@longhaul/lifecycle";
import type { Logger } from "@longhaul/platform";
import type { Store } from "@longhaul/store";
import { Fault } from "./fault.ts";
import { Frame } from "./frame.ts";
import { Journal } from "./journal.ts";
import { Names } from "./names.ts";
import { Outbox } from "./outbox.ts";
import { failure, type Outcome } from "./outcome.ts";
import { Output } from "./output.ts";
import { Steps } from "./steps.ts";
import { Waits } from "./waits.ts";

export interface ReplayOptions {
  store: Store;
  calls: Calls;
  agent: Agent;
  /** As of the claim. */
  head: Head;
  log: Logger;
  /** Show stack traces to callers. */
  debug: boolean;
  /** Tells the run's loop that there is something to look at. */
  poke: () => void;
}

/** The memory of one pass through an executor: what its context works on, and what the run's loop drives. */
export class Replay {
  readonly store: Store;
  readonly calls: Calls;
  readonly agent: Agent;
  readonly head: Head;
  readonly log: Logger;
  readonly poke: () => void;
  readonly top: Frame = Frame.top();
  readonly names: Names = new Names();
  readonly journal: Journal;
  readonly outbox: Outbox;
  readonly output: Output;
  readonly waits: Waits;
  readonly steps: Steps = new Steps(this);
  readonly #debug: boolean;
  #outcome: Outcome | undefined;

  constructor({ store, calls, agent, head, log, debug, poke }: ReplayOptions) {
    this.store = store;
    this.calls = calls;
    this.agent = agent;
    this.head = head;
    this.log = log;
    this.poke = poke;
    this.#debug = debug;
    this.journal = new Journal(head.startedAt ?? head.createdAt, poke);
    this.outbox = new Outbox(poke);
    this.output = new Output(this.outbox);
    this.waits = new Waits(this.journal, this.outbox, this.top.lifetime);
  }

  get outcome(): Outcome | undefined {
    return this.#outcome;
  }

  /** Cuts off whatever still runs. The first outcome stands. */
  end(outcome: Outcome): void {
    if (this.top.lifetime.ended) return;
    this.#outcome = outcome;
    if (outcome.type === "complete") this.output.withdrawUnreplayed();
    if (outcome.type === "hand-over") this.top.lifetime.end("The worker is stopping. Another will carry on.");
    else this.top.lifetime.end("The task has ended.", true);
    this.poke();
  }

  readonly fail = (thrown: unknown): void => {
    this.end(failure(thrown, this.#debug));
  };

  /**
   * Runs one of the context's methods in its caller's frame. A fault fails the task, and leaves the promise pending.
   * Any other rejection is the executor's to catch, but one that it never looks at must not bring the worker down.
   */
  guard<Result>(method: (frame: Frame) => Result | Promise<Result>): Promise<Result> {
    const call = async (): Promise<Result> => {
      try {
        return await method(this.top.current);
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        this.fail(error);
        return never();
      }
    };
    const result = call();
    result.catch(() => {});
    return result;
  }
}

/** A new one each time, since a shared one would keep every abandoned executor in memory. */
export function never(): Promise<never> {
  return new Promise(() => {});
}
