import { type Agent, FatalError } from "@longhaul/agent";
import type { Logger } from "@longhaul/infra";
import { inTrace, metrics, taskFields } from "@longhaul/infra";
import {
  type Cause,
  Change,
  deleteTask,
  type Head,
  handOverRun,
  isOwnedBy,
  isTerminal,
  suspendRun,
  type TaskVersion,
} from "@longhaul/task";
import { pausesForDrift } from "./drift.ts";
import { microtasksDrained, nextTurn } from "./event-loop.ts";
import { execute } from "./execute.ts";
import { GivingWay } from "./giving-way.ts";
import type { RunHost } from "./host.ts";
import { warnOfLimits } from "./near-limits.ts";
import type { Edit } from "./outbox.ts";
import { Replay } from "./replay.ts";
import type { CachedRun, RunCache } from "./run-cache.ts";
import { applyOutcome, suspend } from "./run-end.ts";
import { watchSuspension } from "./suspension.ts";

export interface RunOptions {
  host: RunHost;
  agent: Agent;
  /** The task as its claim left it. */
  claimed: TaskVersion;
  /**
   * A claim that is not stored yet. It goes with the run's first commit, before which no step starts. So a run that ends
   * or waits with no step costs one commit.
   */
  unsentClaim?: Change;
  /** Where the executor waits for the task's next run. Only a run with a stored claim takes one from there. */
  cache?: RunCache;
  /** Asked between steps. If true, the run hands its task over, to make room for another. */
  isSlotWanted?(): boolean;
  workerId: string;
  log: Logger;
  debug: boolean;
}

/**
 * One worker's turn at a task: from its claim until it ends, waits, is handed over or is lost.
 *
 * One loop does all the reading and writing, so at most one command is in flight and nothing needs a lock. Each pass
 * hands the executor the results that are ready, starts its new steps, and commits all that it has done since the last.
 */
export class Run {
  readonly #options: RunOptions;
  #replay: Replay;
  readonly #givingWay: GivingWay;
  readonly #abandoned: AbortController = new AbortController();
  #version: TaskVersion;
  #unsentClaim: Change | undefined;
  #mayBeStale = false;
  #mustYield = false;
  /** Nobody else finishes a step during a run, so one check is enough. */
  #hasNoDrift = false;
  #isPassRequested = false;
  #passTimer: NodeJS.Timeout | undefined;
  /** The executor's count of moves when the latest change suspended the run. Undefined if that change did not. */
  #suspendedAtMove: number | undefined;
  /** Set once the run's suspension is stored. */
  #stopWatching: (() => void) | undefined;
  #wake: (() => void) | undefined;

  constructor(options: RunOptions) {
    const { head } = options.claimed;
    this.#options = options;
    this.#givingWay = new GivingWay(options.isSlotWanted, () => this.#requestPass());
    this.#version = options.claimed;
    this.#unsentClaim = options.unsentClaim;
    const { host, agent, debug } = options;
    const log = options.log.child(taskFields(head));
    this.#replay = new Replay({ host, agent, head, log, debug, requestPass: () => this.#requestPass() });
  }

  /** False if the task changed before the claim was stored. Nothing of the run then counts. */
  get hasClaimed(): boolean {
    return this.#unsentClaim === undefined;
  }

  /** The names of the steps that have begun and have no result. A call's own steps are left out. */
  get unfinishedSteps(): string[] {
    return this.#replay.steps.unfinished.flatMap(({ name, call }) => (call === undefined ? name : []));
  }

  /** Resolves when the run is over and its slot is free, whatever the executor's own code still does. */
  async run(): Promise<void> {
    const { agent } = this.#replay.head;
    metrics.runs.inc({ agent });
    try {
      await this.#start().catch(this.#failIfFatal);
      while (this.#isOwner) {
        if (!this.#isPassRequested) await this.#nextRequest();
        this.#isPassRequested = false;
        if (this.#mayBeStale && this.hasClaimed) await this.#refresh().catch(this.#failIfFatal);
        if (this.#isOwner) await nextTurn();
        if (this.#isOwner && this.#hasWork) await this.#advance();
        if (this.#isOwner) await this.#commit();
      }
    } catch (error) {
      if (!this.#abandoned.signal.aborted) throw error;
    } finally {
      metrics.runs.dec({ agent });
      clearTimeout(this.#passTimer);
      this.#givingWay.stop();
      if (!this.#cacheExecutor()) this.#endExecutor();
    }
  }

  /** Someone else may have changed the task. */
  notify(): void {
    this.#mayBeStale = true;
    this.#requestPass();
  }

  /** Starts no new step, and hands the task over once the running ones have finished. */
  yield(): void {
    this.#mustYield = true;
    this.#requestPass();
  }

  /** Cuts off the running steps, and hands the task over now. */
  handOver(): void {
    this.#replay.end({ type: "hand-over" });
  }

  /** Stops with no further write, as a crash would. */
  abandon(): void {
    this.#abandoned.abort();
    this.#requestPass();
  }

  get #yielding(): boolean {
    return this.#mustYield || this.#givingWay.isOn;
  }

  get #isOwner(): boolean {
    return !this.#abandoned.signal.aborted && isOwnedBy(this.#version.head, this.#replay.head.run.epoch);
  }

  /** Whether there is a result to deliver or a step to start. */
  get #hasWork(): boolean {
    return this.#replay.journal.hasReady || this.#replay.scheduler.hasPending;
  }

  get #cause(): Cause {
    return { actor: { type: "worker", id: this.#options.workerId }, operation: "run" };
  }

  /** Reads after a stored claim, when no earlier owner can add anything. */
  async #start(): Promise<void> {
    const replay = this.#replay;
    const cached = this.hasClaimed ? this.#options.cache?.take(replay.head) : undefined;
    if (cached && (await this.#resume(cached))) return;
    const past = await replay.host.load(this.#abandoned.signal);
    if (!past || this.hasClaimed) this.#version = past?.version ?? this.#asDeleted();
    if (!this.#isOwner || !past) return;

    const { message, journal, log, logStart } = past;
    replay.knownLog.length = logStart;
    replay.restore(journal, log, (replay.head.generation?.firstEvent ?? 0) - logStart);
    inTrace(replay.head, () => execute(replay, message)).catch(replay.fail);
    this.#requestPass();
  }

  /** Continues a cached executor with the entries that it has not seen. False if the task must be replayed instead. */
  async #resume({ replay, stopWatching, discard }: CachedRun): Promise<boolean> {
    const fresh = this.#replay;
    const { pastEnd, position } = replay;
    try {
      const news = await fresh.host.refresh(pastEnd.overlap(position), this.#abandoned.signal);
      const rest = news && pastEnd.after(news);
      if (!rest || fresh.outcome || !replay.isCacheable) return false;
      // Another run wrote different output outside steps, and withdrew writes that this executor believes are stored.
      if (rest.log.some((event) => "artifact" in event && event.withdraws?.keepLoose !== undefined)) return false;
      this.#version = news.version;
      if (!this.#isOwner) return true;
      stopWatching();
      this.#replay = replay;
      replay.joinRun(fresh);
      replay.restore(rest.journal, rest.log);
      return true;
    } finally {
      if (this.#replay !== replay) discard();
    }
  }

  #cacheExecutor(): boolean {
    const [replay, stopWatching, { cache }] = [this.#replay, this.#stopWatching, this.#options];
    if (!cache || !stopWatching || this.#yielding || replay.moves !== this.#suspendedAtMove || !replay.isCacheable)
      return false;
    const cached = { replay, stopWatching, discard: () => this.#endExecutor() };
    if (!cache.add(cached, replay.pastEnd.bytes + replay.output.bytes)) return false;
    // If the executor does anything while it is cached, the cache drops it, and the next run replays the task.
    replay.leaveRun(whyOver(this.#version.head), () => cache.drop(cached));
    return true;
  }

  #endExecutor(): void {
    const { head } = this.#version;
    this.#replay.onRequest = () => {};
    this.#replay.top.lifetime.end(whyOver(head), isTerminal(head.state));
    this.#replay.outbox.close((edits) => this.#commitLate(edits));
  }

  /** Reads what other writers have added. They always change the head too, so their entries come after this run's. */
  async #refresh(): Promise<void> {
    const { host, position } = this.#replay;
    this.#mayBeStale = false;
    const news = await host.refresh(position, this.#abandoned.signal);
    this.#version = news?.version ?? this.#asDeleted();
    if (news && this.#isOwner) this.#replay.absorb(news.journal, news.log);
  }

  /** A deleted task can be gone before its run has read of the cancel. */
  #asDeleted(): TaskVersion {
    const change = Change.to(this.#version.head, this.#cause, this.#options.host.now());
    deleteTask(change);
    return { ...this.#version, head: change.head };
  }

  async #advance(): Promise<void> {
    const replay = this.#replay;
    const { scheduler, outbox, journal } = replay;
    if (this.#version.head.held) return;
    while (replay.deliverNext()) {
      // A whole turn lies between any two results, and before a suspension. The next step need not wait for one.
      if (!journal.hasReady && !journal.wouldSkip) {
        await microtasksDrained();
        if (scheduler.hasPending && !journal.hasReady) break;
      }
      await nextTurn();
    }
    if (this.#yielding || !this.hasClaimed || !scheduler.hasPending || outbox.holdsSteps || replay.isCatchingUp) return;
    if (!this.#givingWay.allowsSteps(scheduler.isBusy)) return;
    this.#hasNoDrift ||= !pausesForDrift(replay);
    if (!this.#hasNoDrift) return;
    scheduler.startPending();
    // What a quick step does at once goes into this commit.
    await microtasksDrained();
  }

  async #commit(): Promise<void> {
    const { host } = this.#options;
    const { outbox, knownLog } = this.#replay;
    const batch = outbox.take();
    const cause = this.#cause;
    const now = host.now();
    const claim = this.#unsentClaim;
    const change = claim?.andThen(cause, now) ?? Change.to(this.#version.head, cause, now);
    for (const edit of batch.edits) edit(change);
    warnOfLimits(this.#replay, change);
    this.#endIfDone(change, batch.waiters.length > 0);
    knownLog.foldIfDue(change);

    if (!change.isEmpty) {
      const version = await host.commit(change, this.#version.revision, this.#abandoned.signal);
      if (!version) {
        outbox.restore(batch);
        if (claim) this.abandon();
        else this.notify();
        return;
      }
      this.#unsentClaim = undefined;
      this.#version = version;
      this.#replay.absorb(change.journal, change.events);
      this.#watchExecutor();
    }
    for (const release of batch.waiters) release();
    if (claim || change.journal.length > 0 || batch.waiters.length > 0) this.#requestPass();
  }

  /** Adds the end of the run to the change, if the executor has ended or can do nothing more. */
  #endIfDone(change: Change, executorAwaitsCommit: boolean): void {
    const replay = this.#replay;
    const { outcome, journal, scheduler, waits, plainWork } = replay;
    this.#suspendedAtMove = undefined;
    if (outcome) {
      applyOutcome(replay, change, outcome);
      return;
    }
    const hasWork = this.#hasWork;
    if (hasWork && !change.head.held) {
      if (replay.isCatchingUp) this.#requestPassIn(plainWork.remainingMs);
      else if (journal.hasReady || !this.#yielding) this.#requestPass();
    }
    if (scheduler.isBusy || executorAwaitsCommit || change.journal.some(({ type }) => type !== "parsed")) return;

    if (change.head.held) {
      if (hasWork || waits.isWaiting) suspendRun(change);
    } else if (hasWork) {
      if (this.#yielding && !journal.hasReady) handOverRun(change);
    } else if (waits.isWaiting) {
      const { remainingMs } = plainWork;
      if (remainingMs === 0) {
        suspend(replay, change);
        this.#suspendedAtMove = replay.moves;
      } else if (this.#yielding) handOverRun(change);
      else this.#requestPassIn(remainingMs);
    }
  }

  /** An executor's code cannot be stopped. Once the run's end is stored, this handles any further call of `ctx`. */
  #watchExecutor(): void {
    const replay = this.#replay;
    const { host } = this.#options;
    const [version, cause] = [this.#version, this.#cause];
    if (this.#suspendedAtMove !== undefined) {
      this.#stopWatching = watchSuspension(replay, { host, version, cause }, replay.moves !== this.#suspendedAtMove);
    } else if (isTerminal(version.head.state) || replay.outcome?.type === "restart") {
      replay.dropped.reportLater((edit) => host.updateLater(version, cause, edit));
    }
  }

  /** The task may have ended or have another owner, whose worker hears of the change since its cause is not a run. */
  #commitLate(edits: Edit[]): void {
    if (this.#abandoned.signal.aborted) return;
    this.#options.host.updateLater(this.#version, { ...this.#cause, operation: "late-usage" }, (change) => {
      for (const edit of edits) edit(change);
    });
  }

  /** No other run would fare better. An operator can rerun the task once the cause is mended. */
  readonly #failIfFatal = (error: unknown): void => {
    if (!(error instanceof FatalError)) throw error;
    this.#replay.fail(error);
  };

  #requestPass(): void {
    this.#isPassRequested = true;
    this.#wake?.();
    this.#wake = undefined;
  }

  #requestPassIn(milliseconds: number): void {
    clearTimeout(this.#passTimer);
    this.#passTimer = setTimeout(() => this.#requestPass(), Math.ceil(milliseconds));
  }

  #nextRequest(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }
}

function whyOver({ state, cancelNote, failure, run }: Head): string {
  if (state === "canceled") return cancelNote ? `The task was canceled: ${cancelNote}` : "The task was canceled.";
  if (failure) return failure.message;
  return run.phase === "running"
    ? "The task has left this worker."
    : "The run has ended. The task will carry on in a new one.";
}
