import { setImmediate as microtasksDrained } from "node:timers/promises";
import { type Agent, FatalError } from "@longhaul/agent";
import { MissingFileError } from "@longhaul/blobs";
import type { Calls } from "@longhaul/calls";
import {
  Change,
  cancelOwnTask,
  completeTask,
  deleteTask,
  failTask,
  flagUnreached,
  type Head,
  handOverRun,
  isOwnedBy,
  isTerminal,
  rejectTask,
  suspendRun,
} from "@longhaul/lifecycle";
import type { Logger } from "@longhaul/platform";
import { outlastOutage, type Store, type TaskRecord, type TaskVersion, type Writer } from "@longhaul/store";
import { inTrace, metrics, taskFields } from "@longhaul/telemetry";
import { execute } from "./execute.ts";
import type { Outcome } from "./outcome.ts";
import { Replay } from "./replay.ts";

export interface RunOptions {
  store: Store;
  calls: Calls;
  agent: Agent;
  /** The task as its claim left it. */
  claimed: TaskVersion;
  /** That of the claim, so that Redis notices if a failover has undone it. */
  writer: Writer;
  /**
   * A claim that is not stored yet, and the task as it was read for it. It goes with the run's first commit, before which
   * no step starts. So a run that ends or waits with no step costs one commit.
   */
  unsent?: { claim: Change; record: TaskRecord };
  workerId: string;
  log: Logger;
  debug: boolean;
  /** Called after each commit, with the head that it left. */
  onCommit?: (head: Head) => void;
}

/**
 * One worker's turn at a task: from its claim until it ends, waits, is handed over or is lost.
 *
 * One loop does all the reading and writing, so at most one command is in flight and nothing needs a lock. Each pass
 * hands the executor the results that are ready, starts its new steps, and commits all that it has done since the last.
 */
export class Run {
  readonly #options: RunOptions;
  readonly #replay: Replay;
  readonly #abandoned: AbortController = new AbortController();
  #version: TaskVersion;
  #unsentClaim: Change | undefined;
  #mayBeStale = false;
  #yielding = false;
  #poked = false;
  #wake: (() => void) | undefined;

  constructor(options: RunOptions) {
    const { head } = options.claimed;
    this.#options = options;
    this.#version = options.claimed;
    this.#unsentClaim = options.unsent?.claim;
    const { store, calls, agent, debug } = options;
    const log = options.log.child(taskFields(head));
    this.#replay = new Replay({ store, calls, agent, head, log, debug, poke: () => this.#poke() });
  }

  /** False if the task changed before the claim was stored. Nothing of the run then counts. */
  get hasClaimed(): boolean {
    return this.#unsentClaim === undefined;
  }

  /** Resolves when the run is over and its slot is free, whatever the executor's own code still does. */
  async run(): Promise<void> {
    const { agent } = this.#replay.head;
    metrics.runs.inc({ agent });
    try {
      await this.#start().catch(this.#failIfMissing);
      while (this.#isOwner) {
        await this.#nextPoke();
        if (this.#mayBeStale && this.hasClaimed) await this.#refresh().catch(this.#failIfMissing);
        if (this.#isOwner) await this.#advance();
        if (this.#isOwner) await this.#commit();
      }
    } catch (error) {
      if (!this.#abandoned.signal.aborted) throw error;
    } finally {
      metrics.runs.dec({ agent });
      this.#replay.top.lifetime.end(whyOver(this.#version.head), isTerminal(this.#version.head.state));
      for (const release of this.#replay.outbox.take().waiters) release();
    }
  }

  /** Someone else may have changed the task. */
  notify(): void {
    this.#mayBeStale = true;
    this.#poke();
  }

  /** Starts no new step, and hands the task over once the running ones have finished. */
  yield(): void {
    this.#yielding = true;
    this.#poke();
  }

  /** Cuts off the running steps, and hands the task over now. */
  handOver(): void {
    this.#replay.end({ type: "hand-over" });
  }

  /** Stops with no further write, as a crash would. */
  abandon(): void {
    this.#abandoned.abort();
    this.#poke();
  }

  get #isOwner(): boolean {
    return !this.#abandoned.signal.aborted && isOwnedBy(this.#version.head, this.#replay.head.run.epoch);
  }

  /** Reads after a stored claim, when no earlier owner can add anything. */
  async #start(): Promise<void> {
    const replay = this.#replay;
    const { store, claimed, unsent } = this.#options;
    const record = unsent?.record ?? (await this.#read(() => store.tasks.read(replay.head.id, "run")));
    const { message, journal = [], log = [] } = record ? await this.#read(() => store.tasks.pastOf(record)) : {};
    this.#version = record && message ? (unsent ? claimed : record) : this.#asDeleted();
    if (!this.#isOwner || !message) return;

    replay.journal.absorb(journal);
    replay.output.restore(log, new Set(journal.flatMap((entry) => (entry.type === "step" ? entry.attemptId : []))));
    inTrace(replay.head, () => execute(replay, message)).catch(replay.fail);
    this.#poke();
  }

  /** Whoever else adds to the journal changes the head too. So what lies past our own entries is theirs. */
  async #refresh(): Promise<void> {
    const { head, journal } = this.#replay;
    const { tasks } = this.#options.store;
    this.#mayBeStale = false;
    const record = await this.#read(() => tasks.read(head.id));
    this.#version = record ?? this.#asDeleted();
    if (record && this.#isOwner)
      journal.absorb(await this.#read(() => tasks.journal(head.id, journal.length, record.journalLength)));
  }

  /** A deleted task can be gone before its run has read of the cancel. */
  #asDeleted(): TaskVersion {
    const { store, workerId } = this.#options;
    const cause = { actor: { type: "worker", id: workerId }, operation: "run" } as const;
    const change = Change.to(this.#version.head, cause, store.clock.now());
    deleteTask(change);
    return { ...this.#version, head: change.head };
  }

  async #advance(): Promise<void> {
    const { journal, steps, top } = this.#replay;
    await microtasksDrained();
    if (this.#version.head.held) return;
    while (journal.hasReady && !top.lifetime.ended) {
      journal.handOver();
      await microtasksDrained();
    }
    if (this.#yielding || !this.hasClaimed || !steps.hasPending) return;
    steps.startPending();
    // What a quick step does at once goes into this commit.
    await microtasksDrained();
  }

  async #commit(): Promise<void> {
    const { store, writer, workerId, onCommit } = this.#options;
    const { outbox, journal } = this.#replay;
    const batch = outbox.take();
    const cause = { actor: { type: "worker", id: workerId }, operation: "run" } as const;
    const now = store.clock.now();
    const claim = this.#unsentClaim;
    const change = claim?.andThen(cause, now) ?? Change.to(this.#version.head, cause, now);
    for (const edit of batch.edits) edit(change);
    this.#endIfDone(change, batch.waiters.length > 0);

    if (!change.isEmpty) {
      const options = { writer, persistUntil: this.#abandoned.signal };
      const result = await store.commit(change, this.#version.revision, options);
      if (result.outcome !== "applied") {
        outbox.restore(batch);
        if (claim) this.abandon();
        else this.notify();
        return;
      }
      this.#unsentClaim = undefined;
      this.#version = result.version;
      journal.absorb(change.journal);
      onCommit?.(change.head);
    }
    for (const release of batch.waiters) release();
    if (claim || change.journal.length > 0 || batch.waiters.length > 0) this.#poke();
  }

  /** Adds the end of the run to the change, if the executor has ended or can do nothing more. */
  #endIfDone(change: Change, executorAwaitsCommit: boolean): void {
    const { outcome, journal, steps, waits } = this.#replay;
    if (outcome) {
      this.#end(change, outcome);
      return;
    }
    if (steps.isBusy || executorAwaitsCommit || change.journal.length > 0) return;

    if (change.head.held) {
      if (journal.hasReady || steps.hasPending || waits.isWaiting) suspendRun(change);
    } else if (journal.hasReady) this.#poke();
    else if (steps.hasPending) {
      if (this.#yielding) handOverRun(change);
    } else if (waits.isWaiting) {
      waits.dropForgotten(change);
      this.#checkReach(change);
      suspendRun(change);
    }
  }

  /** A finished step that the code no longer asks for was renamed or removed. If it was renamed, its work is done twice. */
  #checkReach(change: Change): void {
    const { journal, log } = this.#replay;
    if (!flagUnreached(change, [...journal.unreached])) return;
    const advice = "if one was renamed, list its old name in the step's `formerly`";
    log.warn({ steps: change.head.unreached }, `the run did not reach some finished steps; ${advice}`);
  }

  #end(change: Change, outcome: Outcome): void {
    if (outcome.type !== "hand-over" && !change.head.held) this.#checkReach(change);
    if (outcome.type === "fail") {
      const { failure, message, stack, thrown } = outcome;
      this.#replay.log.error({ code: failure.code, step: failure.source, thrown }, "Task failed");
      change.tellOperators({ type: "error", message, stack });
      failTask(change, failure);
    } else if (outcome.type === "hand-over") handOverRun(change);
    // A paused task does not complete. Its replay will get here again.
    else if (change.head.held) suspendRun(change);
    else if (outcome.type === "reject") rejectTask(change, outcome.reason);
    else if (outcome.type === "cancel") cancelOwnTask(change, outcome.reason);
    else completeTask(change, outcome.message, outcome.isReply);
  }

  /** Reads the task's entries as its executor is to see them, however long Redis or the file store is away. */
  #read<Result>(read: () => Promise<Result>): Promise<Result> {
    const { packing } = this.#options.store;
    return outlastOutage(async () => packing.restoreBytes(this.#replay.head.id, await read()), this.#abandoned.signal);
  }

  /** No other run would find it either. An operator can rerun the task once the file store is set right. */
  readonly #failIfMissing = (error: unknown): void => {
    if (!(error instanceof MissingFileError)) throw error;
    this.#replay.fail(new FatalError(error.message, { code: "file_missing" }));
  };

  #poke(): void {
    this.#poked = true;
    this.#wake?.();
  }

  async #nextPoke(): Promise<void> {
    if (!this.#poked) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    this.#poked = false;
  }
}

function whyOver({ state, cancelNote, failure, run }: Head): string {
  if (state === "canceled") return cancelNote ? `The task was canceled: ${cancelNote}` : "The task was canceled.";
  if (failure) return failure.message;
  return run.phase === "running"
    ? "The task has left this worker."
    : "The run has ended. The task will carry on in a new one.";
}
