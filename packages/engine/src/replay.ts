import type { Agent } from "@longhaul/agent";
import type { Logger } from "@longhaul/infra";
import type { Head, JournalEntry, LogEvent, WarningCode } from "@longhaul/task";
import { DroppedWork } from "./dropped-work.ts";
import { Fault } from "./fault.ts";
import { Frame } from "./frame.ts";
import type { Position, RunHost } from "./host.ts";
import { Journal } from "./journal.ts";
import { KnownLog } from "./known-log.ts";
import { Lifetime } from "./lifetime.ts";
import { Names } from "./names.ts";
import { Outbox } from "./outbox.ts";
import { failure, type Outcome } from "./outcome.ts";
import { Output } from "./output.ts";
import { PastEnd } from "./past-end.ts";
import { PlainWork } from "./plain-work.ts";
import { Scheduler } from "./scheduler.ts";
import { Steps } from "./steps.ts";
import { Waits } from "./waits.ts";

export interface ReplayOptions {
  host: RunHost;
  agent: Agent;
  /** As of the claim. */
  head: Head;
  log: Logger;
  /** Show stack traces to callers. */
  debug: boolean;
  /** Tells the run's loop that there is something to look at. */
  requestPass: () => void;
}

/**
 * The state of one call of a skill's `run`: what its context works on, and what the run's loop drives. It outlives its
 * run in the `RunCache`, so read `host`, `head` and `runLifetime` when they are needed, and keep none of them.
 */
export class Replay {
  host: RunHost;
  readonly agent: Agent;
  head: Head;
  readonly log: Logger;
  readonly top: Frame = Frame.top();
  /** Ends with the executor's, or sooner if that goes into the cache. */
  runLifetime: Lifetime = new Lifetime(this.top.lifetime);
  readonly knownLog: KnownLog = new KnownLog();
  readonly pastEnd: PastEnd = new PastEnd();
  readonly names: Names = new Names();
  readonly journal: Journal;
  readonly outbox: Outbox;
  readonly output: Output;
  readonly waits: Waits;
  readonly scheduler: Scheduler;
  readonly steps: Steps = new Steps(this);
  readonly plainWork: PlainWork;
  /** How often the executor has called its context or tried to end, outside steps. Each time is called a move. */
  moves = 0;
  /** Whether the author's code has taken `ctx.signal`. */
  signalIsUsed = false;
  /** Whether its code holds something that is true of one run alone, such as that run's signal. */
  isBoundToRun = false;
  /** Called when the run's loop has something to look at. While the executor is cached, it drops that entry. */
  onRequest: () => void;
  readonly dropped: DroppedWork;
  /** Adapters add these. One that throws turns the executor's completion into a failure. */
  readonly completionChecks: ((completion: Extract<Outcome, { type: "complete" }>) => void)[] = [];
  /** Adapters add these. Each stops a job that the executor has started on another server. */
  readonly outsideWork: Set<(signal: AbortSignal) => Promise<void>> = new Set();
  readonly #debug: boolean;
  #outcome: Outcome | undefined;
  #onNextMove: ((thrown: unknown) => void) | undefined;

  constructor({ host, agent, head, log, debug, requestPass: onRequest }: ReplayOptions) {
    const { requestPass } = this;
    this.host = host;
    this.agent = agent;
    this.head = head;
    this.log = log;
    this.onRequest = onRequest;
    this.#debug = debug;
    this.journal = new Journal(head.generation?.startedAt ?? head.startedAt ?? head.createdAt, requestPass);
    this.scheduler = new Scheduler(requestPass);
    this.outbox = new Outbox(requestPass);
    this.dropped = new DroppedWork(this.outbox, log);
    this.output = new Output(this.outbox, () => this.host.isUpgraded());
    this.waits = new Waits(this.journal, this.outbox, this.top.lifetime);
    const { patienceMs, recheckAt } = head.run;
    this.plainWork = new PlainWork(
      this.top,
      requestPass,
      patienceMs,
      patienceMs !== undefined && recheckAt !== undefined,
    );
  }

  get outcome(): Outcome | undefined {
    return this.#outcome;
  }

  /** How far it has taken in the task's journal and log. */
  get position(): Position {
    return { journal: this.journal.length, log: this.knownLog.length };
  }

  /** Whether the executor of a run that has just suspended could go on in another. Another worker may finish a step. */
  get isCacheable(): boolean {
    return !this.isBoundToRun && !this.top.lifetime.ended && this.outbox.isEmpty && this.steps.unfinished.length === 0;
  }

  /** Whether plain work may yet lead the executor to a result that was recorded earlier than what would come next. */
  get isCatchingUp(): boolean {
    if (!this.journal.wouldSkip) return false;
    if (this.plainWork.remainingMs > 0) return true;
    if (this.plainWork.mayGoOn) this.journal.skipUnasked();
    return false;
  }

  /** Takes in what has been committed during its run. */
  absorb(journal: JournalEntry[], log: LogEvent[]): void {
    this.journal.absorb(journal);
    this.knownLog.absorb(log);
    this.pastEnd.absorb(journal, log);
  }

  /** Takes in what was committed before its run. The first `foreign` events are those of earlier generations. */
  restore(journal: JournalEntry[], log: LogEvent[], foreign = 0): void {
    this.absorb(journal, log);
    const finishedAttempts = new Set(journal.flatMap((entry) => (entry.type === "step" ? entry.attemptId : [])));
    this.output.restore(log.slice(foreign), finishedAttempts);
  }

  /** Leaves the executor waiting, with no run. */
  leaveRun(reason: string, onRequest: () => void): void {
    this.plainWork.stop();
    this.onRequest = onRequest;
    this.runLifetime.end(reason);
  }

  joinRun({ host, head, onRequest }: Pick<Replay, "host" | "head" | "onRequest">): void {
    this.host = host;
    this.head = head;
    this.onRequest = onRequest;
    this.runLifetime = new Lifetime(this.top.lifetime);
    this.plainWork.noteProgress();
    this.plainWork.start();
    // Another build of the agent may have dropped a wait that this one awaits.
    this.waits.queueSync();
  }

  readonly requestPass = (): void => this.onRequest();

  /** Gives the executor one recorded result, if one may go now. Let its microtasks drain before the next. */
  deliverNext(): boolean {
    if (!this.journal.hasReady || this.top.lifetime.ended || this.isCatchingUp) return false;
    this.plainWork.noteProgress();
    this.plainWork.watch();
    this.journal.deliverNext();
    return true;
  }

  /** Cuts off whatever still runs. The first outcome stands. */
  end(outcome: Outcome): void {
    if (outcome.type !== "hand-over") this.#move(outcome.type === "fail" ? outcome.thrown : undefined);
    if (this.top.lifetime.ended) return;
    try {
      if (outcome.type === "complete") for (const check of this.completionChecks) check(outcome);
    } catch (error) {
      this.fail(error);
      return;
    }
    this.#outcome = outcome;
    if (outcome.type !== "hand-over") this.#dropUnfinished();
    if (outcome.type === "complete" || outcome.type === "restart") this.output.withdrawUnreplayed();
    if (outcome.type === "hand-over") this.top.lifetime.end("The worker is stopping. Another will carry on.");
    else if (outcome.type === "restart") this.top.lifetime.end("The task restarts.");
    else this.top.lifetime.end("The task has ended.", true);
    this.requestPass();
  }

  /** Tells the author, in the log, and operators, on the timeline. */
  warn(code: WarningCode, message: string): void {
    this.log.warn({ code }, message);
    this.outbox.push((change) => change.tellOperators({ type: "warning", code, message }));
  }

  /** Calls `listener` once, with what the executor threw if that was its move. */
  onNextMove(listener: ((thrown: unknown) => void) | undefined): void {
    this.#onNextMove = listener;
  }

  readonly fail = (thrown: unknown): void => {
    this.end(failure(thrown, this.#debug));
  };

  /**
   * Runs one of the context's methods in its caller's frame. A fault fails the task, and leaves the promise pending.
   * Any other rejection is the executor's to catch, but one that it never looks at must not bring the worker down.
   */
  guard<Result>(method: (frame: Frame) => Result | Promise<Result>, { isMove = true } = {}): Promise<Result> {
    const frame = this.top.current;
    if (frame.attempt) return this.#guardInStep(frame, method);
    if (isMove && !frame.lifetime.isLost) this.#move();
    this.plainWork.watch();
    const call = async (): Promise<Result> => {
      try {
        return await method(frame);
      } catch (error) {
        return this.#failIfFault(error);
      } finally {
        this.plainWork.watch();
      }
    };
    return frame.runEngine(() => {
      const result = handled(call());
      this.plainWork.exempt(result);
      return result;
    });
  }

  /** A step's awaits are neither watched nor replayed, so a chunk's `write` needs only one promise. */
  #guardInStep<Result>(frame: Frame, method: (frame: Frame) => Result | Promise<Result>): Promise<Result> {
    try {
      const result = method(frame);
      return result instanceof Promise ? handled(result.catch(this.#failIfFault)) : Promise.resolve(result);
    } catch (error) {
      return error instanceof Fault ? this.#failIfFault(error) : handled(Promise.reject(error));
    }
  }

  readonly #failIfFault = (error: unknown): Promise<never> => {
    if (!(error instanceof Fault)) throw error;
    this.fail(error);
    return never();
  };

  #dropUnfinished(): void {
    // A step that ends the task itself has done its work.
    const { attempt, path } = this.top.current;
    for (const step of this.steps.unfinished) if (!attempt || step.name !== path) this.dropped.add(step);
    for (const name of this.waits.unanswered) this.dropped.add({ name });
  }

  #move(thrown?: unknown): void {
    const listener = this.#onNextMove;
    this.moves++;
    this.#onNextMove = undefined;
    listener?.(thrown);
  }
}

/** A new one each time, since a shared one would keep every abandoned executor in memory. */
export function never(): Promise<never> {
  return new Promise(() => {});
}

function handled<Result>(promise: Promise<Result>): Promise<Result> {
  promise.catch(() => {});
  return promise;
}
