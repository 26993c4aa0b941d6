import type { Grant, Permit, PermitSource } from "../host.ts";
import { Lifetime } from "../lifetime.ts";
import type { RunParts } from "../run-parts.ts";

/** A run that has got no permit for this long opens a wait, so that it can suspend and free its slot. */
const PATIENCE_MS = 1000;
/** A task in line is woken at its turn. This is for a limit that a deploy has removed. */
const LONGEST_WAIT_MS: number = 10 * 60_000;

type Waiter = (permit: Permit | undefined) => void;

/**
 * The attempts of one run that wait under one limit, oldest first. They wait in memory: the run asks Redis for all of
 * them at once and stands in line as one, so a long queue costs no more than a short one.
 */
export class LimitQueue {
  readonly #parts: RunParts;
  readonly #name: string;
  readonly #source: PermitSource;
  readonly #waiters: Set<Waiter> = new Set();
  #serving = false;
  /** The wait that lets the run suspend, while one is open. */
  #wait: Lifetime | undefined;
  #waits = 0;
  #mayAskAgain = false;
  #onAskAgain: (() => void) | undefined;

  constructor(parts: RunParts, name: string, openSource: (onTurn: () => void) => PermitSource) {
    this.#parts = parts;
    this.#name = name;
    this.#source = openSource(() => this.#askAgain());
    parts.runLifetime.onEnd(() => this.#source.close());
  }

  /** Runs an attempt once the limit and the run allow it. Resolves to false if `lifetime` ends first. */
  async run(lifetime: Lifetime, attempt: () => Promise<boolean>): Promise<boolean> {
    const permit = await this.#permit(lifetime);
    try {
      return permit !== undefined && (await attempt());
    } finally {
      permit?.();
      if (this.#serving) this.#askAgain();
      else if (permit) this.#source.rest(false);
    }
  }

  #permit(lifetime: Lifetime): Promise<Permit | undefined> {
    return new Promise((resolve) => {
      const waiter: Waiter = (permit) => {
        stopWatching();
        resolve(permit);
      };
      this.#waiters.add(waiter);
      const stopWatching = lifetime.onEnd(() => {
        this.#waiters.delete(waiter);
        resolve(undefined);
      });
      if (!this.#serving) this.#serve().catch(this.#parts.fail);
    });
  }

  async #serve(): Promise<void> {
    const { scheduler, top } = this.#parts;
    this.#serving = true;
    let patientUntil = performance.now() + PATIENCE_MS;
    let isWaiting = false;
    while (this.#waiters.size > 0) {
      await scheduler.whenStartable(top.lifetime);
      if (this.#waiters.size === 0) break;
      const grant = await scheduler.whileActive(this.#take());
      isWaiting = grant.short;
      if (grant.permits.length > 0) {
        patientUntil = performance.now() + PATIENCE_MS;
        this.#closeWait();
      }
      if (isWaiting && this.#waiters.size > 0) await this.#waitFor(grant, patientUntil - performance.now());
    }
    this.#serving = false;
    // A run that suspends leaves its task in line.
    if (top.lifetime.ended && this.#wait) return;
    this.#closeWait();
    this.#source.rest(isWaiting);
  }

  /** Hands out what the source gives. `short` says that it gave less than was asked for. */
  async #take(): Promise<Grant & { short: boolean }> {
    const wanted = this.#waiters.size;
    this.#mayAskAgain = false;
    const grant = await this.#source.take(wanted, this.#parts.top.lifetime.signal);
    const waiters = this.#waiters.values();
    for (const permit of grant.permits) {
      const { value: waiter } = waiters.next();
      if (waiter && this.#waiters.delete(waiter)) waiter(permit);
      else permit();
    }
    return { ...grant, short: grant.permits.length < wanted };
  }

  /** Resolves when it is worth asking again. */
  async #waitFor({ waitMs, farBack }: Grant, patienceMs: number): Promise<void> {
    const { scheduler } = this.#parts;
    if (waitMs === 0) return;
    if (this.#wait || this.#source.isHolding()) return this.#untilAskAgain();
    if (!farBack && (waitMs ?? 0) < patienceMs) return scheduler.whileActive(this.#untilAskAgain(waitMs ?? patienceMs));
    // Whoever gave the task its turn before this commit found no wait to close. So the loop asks once more.
    await scheduler.whileActive(this.#openWait(waitMs ?? LONGEST_WAIT_MS));
  }

  #openWait(timeoutMs: number): Promise<void> {
    const { waits, outbox, top, head, fail } = this.#parts;
    const lifetime = new Lifetime(top.lifetime);
    this.#wait = lifetime;
    // No replay asks for this name: the next run asks the limit afresh.
    const name = `${this.#name}#limit${head.run.epoch}.${++this.#waits}`;
    waits.wait(lifetime, { name, kind: "limit", timeoutMs }).then(() => {
      if (this.#wait === lifetime) this.#closeWait();
      this.#askAgain();
    }, fail);
    return outbox.committed();
  }

  #closeWait(): void {
    this.#wait?.end("The limit has let a step start.");
    this.#wait = undefined;
  }

  #askAgain(): void {
    this.#mayAskAgain = true;
    this.#onAskAgain?.();
  }

  async #untilAskAgain(timeoutMs?: number): Promise<void> {
    if (this.#mayAskAgain) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#onAskAgain = resolve;
      if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
    });
    clearTimeout(timer);
  }
}
