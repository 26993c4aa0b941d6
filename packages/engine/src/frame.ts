import { AsyncLocalStorage } from "node:async_hooks";
import { Lifetime } from "./lifetime.ts";
import type { Edit } from "./outbox.ts";

/** One try at a step. */
export interface Attempt {
  /** Unique within the task. Output carries it, so that it can be withdrawn. */
  id: string;
  /** What the attempt has set in its conversation. It is committed with the step's result. */
  conversation: Map<string, string | undefined>;
  /** What else is committed with the step's result. */
  edits: Edit[];
  succeeded: boolean;
}

const current: AsyncLocalStorage<Frame> = new AsyncLocalStorage();

/** Where in an executor some code runs: at the top, in a scope, or in an attempt. It follows the code across awaits. */
export class Frame {
  /** The full name of the scope or step. Empty at the top. */
  readonly path: string;
  readonly lifetime: Lifetime;
  readonly attempt: Attempt | undefined;
  readonly #top: Frame;
  readonly #counters: Map<string, number> = new Map();

  private constructor(top: Frame | undefined, path: string, lifetime: Lifetime, attempt?: Attempt) {
    this.#top = top ?? this;
    this.path = path;
    this.lifetime = lifetime;
    this.attempt = attempt;
  }

  static top(): Frame {
    return new Frame(undefined, "", new Lifetime());
  }

  /** The calling code's frame. A callback on a shared connection can carry another run's, which does not count. */
  get current(): Frame {
    const frame = current.getStore();
    return frame && frame.#top === this.#top ? frame : this.#top;
  }

  /** For messages to the author. */
  get place(): string {
    return this.attempt ? `The step ${JSON.stringify(this.path)}` : "The executor";
  }

  nameOf(name: string): string {
    return this.path === "" ? name : `${this.path}/${name}`;
  }

  child(path: string, lifetime: Lifetime = this.lifetime, attempt?: Attempt): Frame {
    return new Frame(this.#top, path, lifetime, attempt);
  }

  /** 1, 2, 3… for each label. Counted in each frame, so that a change to one scope shifts nothing in another. */
  count(label: string): number {
    const count = (this.#counters.get(label) ?? 0) + 1;
    this.#counters.set(label, count);
    return count;
  }

  async run<Result>(code: () => Result): Promise<Awaited<Result>> {
    return await current.run(this, code);
  }
}
