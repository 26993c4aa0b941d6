import { type AsyncHook, createHook } from "node:async_hooks";
import { promiseHooks } from "node:v8";
import { Frame } from "./frame.ts";

/** How long a run waits for a promise whose source is unknown, such as a reply on a shared connection. */
const UNKNOWN_SOURCE_MS = 200;
/** How long a run waits for a promise that a timer, a hash or a file operation of its own will settle. */
const KNOWN_SOURCE_MS = 10_000;
/** An executor that polls, and gets no new result for this long, is not waited for any more. */
const LONGEST_STAY_MS = 30_000;
const MAX_UNEXPLAINED = 64;

/** A promise that has no parent, and that nothing has shown to depend on another. */
interface Root {
  promise: object;
  /** How long the operation that was started with it may take. */
  expectedMs?: number;
}

interface Await {
  work: PlainWork;
  since: number;
  expectedMs: number | undefined;
}

/**
 * Finds out whether an executor awaits something besides its steps and waits: a hash, a file, an import, a timer.
 *
 * A promise with no parent belongs to an async function or a combinator if it goes on to await another promise. If it
 * is itself awaited before that, something outside will settle it, and that is plain work. So is a promise that other
 * code made, such as a cached import.
 *
 * The answer cannot be exact, since `new Promise` can wrap a wait. So a run stays for a bounded time only, and
 * `suspension.ts` wakes the task if the executor moves after all.
 *
 * The hooks double the cost of every await in the process. So they are there only while some executor's code outside
 * steps runs or awaits plain work, and not while executors wait for their steps.
 */
export class PlainWork {
  static readonly #watched: Map<Frame, PlainWork> = new Map();
  /** By each promise whose reaction shows that the await is over. */
  static readonly #awaits: WeakMap<object, Await> = new WeakMap();
  /** Those of `#watched` with plain work pending, whose code can go on at any moment. */
  static readonly #awaiting: Set<PlainWork> = new Set();
  static #removeHooks: (() => void) | undefined;
  static #isRemovalDue = false;

  readonly #top: Frame;
  readonly #onIdle: () => void;
  readonly #patienceMs: number;
  readonly #own: WeakSet<object> = new WeakSet();
  /** Newest last. */
  readonly #unexplained: Root[] = [];
  readonly #pending: Set<Await> = new Set();
  readonly #isSuspected: boolean;
  #progressAt: number = performance.now();

  /**
   * `patienceMs` is how long to wait for plain work, and is set once an earlier run has suspended too soon. With
   * `isSuspected`, the run waits that long even if it sees no await.
   */
  constructor(top: Frame, onIdle: () => void, patienceMs = 0, isSuspected = false) {
    this.#top = top;
    this.#onIdle = onIdle;
    this.#patienceMs = patienceMs;
    this.#isSuspected = isSuspected;
  }

  /** Whether the executor may still move without a new result. */
  get mayGoOn(): boolean {
    return this.#pending.size > 0;
  }

  /** How much longer the run should wait for the executor. Zero if it should not. */
  get remainingMs(): number {
    let until = this.#isSuspected ? this.#progressAt + this.#patienceMs : 0;
    for (const { since, expectedMs = Infinity } of this.#pending) {
      const allowance = expectedMs <= KNOWN_SOURCE_MS ? expectedMs : 0;
      until = Math.max(until, since + Math.max(allowance + UNKNOWN_SOURCE_MS, this.#patienceMs));
    }
    const limit = this.#progressAt + Math.max(LONGEST_STAY_MS, this.#patienceMs);
    return Math.max(0, Math.min(until, limit) - performance.now());
  }

  /** How long the slowest of the pending operations is expected to take. */
  get longestExpectedMs(): number {
    return [...this.#pending].reduce((longest, { expectedMs = 0 }) => Math.max(longest, expectedMs), 0);
  }

  /** The time since the executor was last handed a result. */
  get elapsedMs(): number {
    return performance.now() - this.#progressAt;
  }

  noteProgress(): void {
    this.#progressAt = performance.now();
  }

  /** Marks a promise that the engine settles, so that awaiting it is not plain work. */
  exempt(promise: Promise<unknown>): void {
    this.#own.add(promise);
  }

  start(): void {
    PlainWork.#watched.set(this.#top, this);
    if (this.mayGoOn) PlainWork.#awaiting.add(this);
    this.watch();
  }

  stop(): void {
    PlainWork.#watched.delete(this.#top);
    if (PlainWork.#awaiting.delete(this)) PlainWork.#removeHooksWhenDrained();
  }

  /** Call it whenever the executor's code outside steps is about to go on. It is then watched until it awaits the engine. */
  watch(): void {
    PlainWork.#removeHooks ??= PlainWork.#addHooks();
    PlainWork.#removeHooksWhenDrained();
  }

  static #removeHooksWhenDrained(): void {
    if (PlainWork.#isRemovalDue) return;
    PlainWork.#isRemovalDue = true;
    process.nextTick(() => {
      PlainWork.#isRemovalDue = false;
      if (PlainWork.#awaiting.size > 0) return;
      PlainWork.#removeHooks?.();
      PlainWork.#removeHooks = undefined;
    });
  }

  static #addHooks(): () => void {
    const current = (): PlainWork | undefined => {
      const top = Frame.topOfPlainCode();
      return top && PlainWork.#watched.get(top);
    };
    const removePromiseHooks = promiseHooks.createHook({
      init(promise: object, parent: object | undefined): void {
        const work = current();
        if (work) work.#onPromise(promise, parent);
      },
      before(promise: object): void {
        const over = PlainWork.#awaits.get(promise);
        if (over) over.work.#onReaction(promise, over);
      },
    });
    const resources: AsyncHook = createHook({
      init(_id: number, type: string, _triggerId: number, resource: object): void {
        if (type === "PROMISE" || type === "TickObject" || type === "Microtask") return;
        const work = current();
        if (work) work.#onOperation(expectedMsOf(type, resource));
      },
    }).enable();
    return () => {
      removePromiseHooks();
      resources.disable();
    };
  }

  #onPromise(promise: object, parent: object | undefined): void {
    const unexplained = this.#unexplained;
    this.#own.add(promise);
    if (!parent) {
      if (unexplained.push({ promise }) > MAX_UNEXPLAINED) unexplained.shift();
      PlainWork.#awaits.set(promise, { work: this, since: 0, expectedMs: undefined });
      return;
    }

    const index = unexplained.findLastIndex((root) => root.promise === parent);
    const [root] = index < 0 ? [] : unexplained.splice(index, 1);
    // The newest root is the function or combinator that does the awaiting.
    unexplained.pop();
    if (root || !this.#own.has(parent)) {
      const pending = { work: this, since: performance.now(), expectedMs: root?.expectedMs };
      this.#pending.add(pending);
      PlainWork.#awaiting.add(this);
      PlainWork.#awaits.set(promise, pending);
      if (root) PlainWork.#awaits.set(parent, pending);
    } else {
      // For `await 5`, V8 makes a settled child of the function's own promise, and awaits that.
      const pending = PlainWork.#awaits.get(parent);
      if (pending && this.#pending.has(pending)) PlainWork.#awaits.set(promise, pending);
    }
  }

  #onOperation(expectedMs: number): void {
    const root = this.#unexplained.at(-1);
    if (root) root.expectedMs = Math.max(root.expectedMs ?? 0, expectedMs);
  }

  /** A root has a reaction of its own when it is resolved with another promise. From then on it depends on that. */
  #onReaction(promise: object, over: Await): void {
    if (!this.#pending.delete(over)) {
      const index = this.#unexplained.findLastIndex((root) => root.promise === promise);
      if (index >= 0) this.#unexplained.splice(index, 1);
    } else if (this.#pending.size === 0) {
      PlainWork.#awaiting.delete(this);
      PlainWork.#removeHooksWhenDrained();
      this.#onIdle();
    }
  }
}

function expectedMsOf(type: string, resource: object): number {
  if (type !== "Timeout") return KNOWN_SOURCE_MS;
  return "_idleTimeout" in resource && typeof resource._idleTimeout === "number" ? resource._idleTimeout : 0;
}
