import { setTimeout as delay } from "node:timers/promises";
import { type RetryManifest, type Step, StepError } from "@longhaul/agent";
import { forgiveCrashes } from "@longhaul/lifecycle";
import { AttemptReport, metrics } from "@longhaul/telemetry";
import { type ReadError, readError } from "./error-kinds.ts";
import { Fault } from "./fault.ts";
import type { Attempt, Frame } from "./frame.ts";
import { idempotencyKey } from "./idempotency-key.ts";
import type { Retry } from "./journal.ts";
import { Lifetime } from "./lifetime.ts";
import { inMebibytes, MAX_JOURNAL_BYTES } from "./limits.ts";
import type { Replay } from "./replay.ts";
import { retryDelay } from "./retry-delay.ts";
import { StepLimits } from "./step-limits/index.ts";
import { decodeValue, encodeValue } from "./values.ts";
import { changedKind } from "./waits.ts";

/** A longer backoff is a wait, and holds no slot. A shorter one would cost more to suspend than to sit out. */
const LONGEST_BACKOFF_IN_PLACE_MS = 1000;

export interface StepRequest {
  /** The full name. */
  name: string;
  /** For a step that was renamed: the name that its idempotency key comes from. */
  firstName?: string;
  code: (step: Step) => unknown;
  retry: RetryManifest;
  timeoutMs?: number;
  /** The name of the agent's limit that its attempts count against. */
  limit?: string;
  /** The call that the step is part of. */
  call?: string;
}

type Ending = { returned: unknown } | { thrown: unknown } | "abandoned";

/** Runs the steps that have no recorded result, attempt by attempt, and records how they end. */
export class Steps {
  readonly #replay: Replay;
  readonly #limits: StepLimits;
  #pending: { lifetime: Lifetime; start: () => void }[] = [];
  readonly #unfinished: Map<string, Lifetime> = new Map();
  #active = 0;
  #attempts = 0;

  constructor(replay: Replay) {
    this.#replay = replay;
    this.#limits = new StepLimits(replay);
  }

  /** Whether an attempt is running, or sitting out a short wait. */
  get isBusy(): boolean {
    return this.#active > 0;
  }

  get hasPending(): boolean {
    return this.#pending.some(({ lifetime }) => !lifetime.ended);
  }

  /** The steps that are wanted and have no result yet. */
  get unfinished(): string[] {
    return [...this.#unfinished].filter(([, lifetime]) => !lifetime.ended).map(([name]) => name);
  }

  /** Attempts start only here, so that the run decides when: once replay has caught up, and not while it is paused. */
  startPending(): void {
    const pending = this.#pending;
    this.#pending = [];
    for (const { start } of pending) start();
  }

  /** Resolves when the run next lets attempts start. */
  whenStartable(lifetime: Lifetime): Promise<void> {
    return new Promise((start) => {
      this.#pending.push({ lifetime, start });
      this.#replay.poke();
    });
  }

  /** The value always comes out of the journal, so the first run sees just what a replay will. */
  async step<Result>(frame: Frame, request: StepRequest): Promise<Result> {
    const { journal, fail } = this.#replay;
    if (!journal.find(request.name)) {
      this.#unfinished.set(request.name, frame.lifetime);
      this.#runToEnd(frame, request).catch(fail);
    }
    const result = await journal.expect(request.name);
    this.#unfinished.delete(request.name);
    if (result.type === "step") return decodeValue(result.value);
    if (result.type === "step-failed") throw new StepError(result.name, result.attempts, result.error);
    throw changedKind(request.name);
  }

  async #runToEnd(frame: Frame, request: StepRequest): Promise<void> {
    const { journal } = this.#replay;
    const { lifetime } = frame;
    const limit = request.limit === undefined ? undefined : this.#limits.get(request.limit, request.name);
    for (let again = true; again; ) {
      const retries = journal.retriesOf(request.name);
      await this.#backOff(lifetime, retries);
      const attempt = async (): Promise<boolean> =>
        !lifetime.ended && this.whileActive(this.#attempt(frame, request, retries));
      again = await (limit ? limit.run(lifetime, attempt) : this.whenStartable(lifetime).then(attempt));
    }
  }

  async #backOff(lifetime: Lifetime, retries: Retry[]): Promise<void> {
    const last = retries.at(-1);
    if (!last) return;
    const expiresAt = last.at + last.delayMs;
    if (last.delayMs > LONGEST_BACKOFF_IN_PLACE_MS) {
      await this.#replay.waits.wait(lifetime, {
        name: `${last.name}#retry${retries.length}`,
        kind: "backoff",
        expiresAt,
      });
    } else await this.whileActive(delay(Math.max(0, expiresAt - this.#replay.store.clock.now())));
  }

  /** Keeps the run from suspending until `work` is done. */
  async whileActive<Result>(work: Promise<Result>): Promise<Result> {
    this.#active++;
    try {
      return await work;
    } finally {
      this.#active--;
      this.#replay.poke();
    }
  }

  /** Resolves to true if another attempt is to follow. */
  async #attempt(parent: Frame, request: StepRequest, retries: Retry[]): Promise<boolean> {
    const { head, store, output } = this.#replay;
    const attempt: Attempt = {
      id: `${head.run.epoch}.${++this.#attempts}`,
      conversation: new Map(),
      edits: [],
      succeeded: false,
    };
    const frame = parent.child(request.name, new Lifetime(parent.lifetime), attempt);
    frame.lifetime.onEnd(() => output.withdrawAttempt(attempt.id));
    const startedAt = store.clock.now();

    const report = new AttemptReport(head, request.name, retries.length + 1);
    const ending = await report.run(() => this.#execute(frame, request, retries.length + 1));
    if (ending === "abandoned" || parent.lifetime.ended) {
      report.end("cut_off");
      return false;
    }
    if ("thrown" in ending) {
      const read = readError(ending.thrown);
      report.end("failed", read.error);
      frame.lifetime.end("This attempt of the step has failed.");
      return this.#recordFailure(request, retries, { thrown: ending.thrown, read, startedAt });
    }
    report.end("succeeded");
    this.#recordSuccess(frame, attempt, {
      value: ending.returned,
      startedAt,
      attempts: retries.length + 1,
      call: request.call,
    });
    return false;
  }

  /** Ends with the first of: the code's own end, its timeout, and its no longer being wanted. */
  #execute(frame: Frame, { name, firstName, code, timeoutMs }: StepRequest, attempt: number): Promise<Ending> {
    const { seed } = this.#replay.head;
    const step: Step = {
      attempt,
      get idempotencyKey(): string {
        return idempotencyKey(seed, firstName ?? name);
      },
      get signal(): AbortSignal {
        return frame.lifetime.signal;
      },
    };
    let timer: NodeJS.Timeout | undefined;
    return new Promise<Ending>((resolve) => {
      frame.lifetime.onEnd(() => resolve("abandoned"));
      if (timeoutMs !== undefined) {
        const problem = `The step ${JSON.stringify(name)} took over ${timeoutMs} ms.`;
        timer = setTimeout(() => resolve({ thrown: new DOMException(problem, "TimeoutError") }), timeoutMs);
      }
      frame
        .run(() => code(step))
        .then(
          (returned) => resolve({ returned }),
          (thrown) => resolve({ thrown }),
        );
    }).finally(() => clearTimeout(timer));
  }

  #recordSuccess(
    frame: Frame,
    attempt: Attempt,
    result: { value: unknown; startedAt: number; attempts: number; call?: string },
  ): void {
    const { journal, outbox, output } = this.#replay;
    const value = encodeValue(result.value, `${frame.place} returned`);
    if (journal.bytes + value.length > MAX_JOURNAL_BYTES) {
      throw new Fault(
        "limit_exceeded",
        `${frame.place} went past the limit of ${inMebibytes(MAX_JOURNAL_BYTES)} for all of a task's results. Store large data with ctx.files.write, and return the file.`,
      );
    }
    attempt.succeeded = true;
    frame.lifetime.detach();
    output.keepAttempt(attempt.id);
    outbox.push((change) => {
      change.record({ type: "step", name: frame.path, attemptId: attempt.id, ...result, value });
      for (const [key, stored] of attempt.conversation) change.conversation.set(key, stored);
      for (const edit of attempt.edits) edit(change);
      forgiveCrashes(change);
    }, value.length);
  }

  async #recordFailure(
    { name, retry, call }: StepRequest,
    retries: Retry[],
    { thrown, read, startedAt }: { thrown: unknown; read: ReadError; startedAt: number },
  ): Promise<boolean> {
    const { head, outbox, log } = this.#replay;
    const { error } = read;
    const attempts = retries.length + 1;
    const delayMs = retryDelay(
      retry,
      retries.map((earlier) => earlier.error),
      read,
    );
    const stack = thrown instanceof Error ? thrown.stack : undefined;
    log.warn(
      { step: name, attempt: attempts, kind: error.kind, retryInMs: delayMs, httpStatus: error.status, thrown },
      "Step failed",
    );
    if (delayMs !== undefined) metrics.retries.inc({ agent: head.agent, kind: error.kind });

    outbox.push((change) => {
      change.record(
        delayMs === undefined
          ? { type: "step-failed", name, attempts, error, call }
          : { type: "retry", name, error, delayMs },
      );
      change.tellOperators({ type: "error", step: name, attempt: attempts, startedAt, message: error.message, stack });
    });
    if (delayMs === undefined) return false;
    await outbox.committed();
    return true;
  }
}
