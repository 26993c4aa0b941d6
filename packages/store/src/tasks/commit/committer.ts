import { randomBytes } from "node:crypto";
import { type Logger, reportCommit } from "@longhaul/infra";
import { type Change, markStranded, type TaskVersion } from "@longhaul/task";
import type { Agenda } from "../../agenda/agenda.ts";
import type { Registry } from "../../agents/registry.ts";
import type { Tiers } from "../../archive/tiers.ts";
import { currentAuditContext } from "../../audit/context.ts";
import type { Codec, EncodedEntries } from "../../codec/codec.ts";
import { planQueueCaps, type QueueCaps, queueIsFull, storeIsFull } from "../../limits/backlog.ts";
import type { Headroom } from "../../limits/headroom.ts";
import type { Queues } from "../../queue/queues.ts";
import { type Connection, outlastOutage } from "../../redis/connection.ts";
import type { Keys } from "../../redis/keys.ts";
import type { Heads } from "../heads.ts";
import type { Receipt, RequestIdentity } from "../receipts.ts";
import type { Replies } from "../replies.ts";
import { CommitBatches } from "./commit-batches.ts";
import { planChange } from "./plan-change.ts";

/** When the `run` lane first checks that a task's job exists. Most runs are over by then, and are never checked. */
const FIRST_CHECK_MS = 2000;

const PROCESS_ID: string = randomBytes(9).toString("base64url");
let writers = 0;

/** Numbers the commits of one writer, who must await each before the next. That is how Redis knows one sent twice. */
export class Writer {
  readonly id: string = PROCESS_ID + (writers++).toString(36);
  /** The number of the latest commit that Redis is known to have stored. */
  acknowledged = 0;
  #commits = 0;

  nextNumber(): number {
    return ++this.#commits;
  }
}

export interface CommitOptions {
  /** Only a run passes one, which it keeps. Redis remembers runs apart from other writers, so that no updates displace it. */
  writer?: Writer;
  /** Leaves a receipt. If this request has left one before, nothing is written. */
  request?: RequestIdentity;
  /** Sends the commit again through an outage, until this aborts. Without it, an outage throws UNAVAILABLE. */
  persistUntil?: AbortSignal;
  /** When the `run` lane should check that the task's job exists. */
  checkAt?: number;
  /** Refuses a new task with UNAVAILABLE if the queue is this deep, or Redis is nearly full. A repeated request still passes. */
  queueCaps?: QueueCaps;
  /** Goes past Redis's `maxmemory`. For a small change that lets a task be removed. */
  evenIfFull?: boolean;
}

export type CommitResult =
  /** `entries` are those that the commit added, as they are stored. */
  | { outcome: "applied"; version: TaskVersion; entries?: EncodedEntries }
  | { outcome: "conflict" }
  | { outcome: "repeat"; receipt: Receipt };

export interface CommitterParts {
  redis: Connection;
  keys: Keys;
  codec: Codec;
  tiers: Tiers;
  heads: Heads;
  registry: Registry;
  queues: Queues;
  replies: Replies;
  agenda: Agenda;
  headroom: Headroom;
  log: Logger;
}

/** The one way in which a task is written. */
export class Committer {
  readonly #parts: CommitterParts;
  readonly #batches: CommitBatches;
  readonly #batchesEvenIfFull: CommitBatches;

  constructor(parts: CommitterParts) {
    this.#parts = parts;
    this.#batches = new CommitBatches(parts.redis, "commitChanges");
    this.#batchesEvenIfFull = new CommitBatches(parts.redis, "commitEvenIfFull");
  }

  /**
   * Applies a change if the head still has the `expected` revision, which is undefined for a new task. The same script adds
   * the job that the change calls for. An empty change tries the task's semaphores again, and adds its job if that is missing.
   */
  async commit(change: Change, expected: string | undefined, options: CommitOptions = {}): Promise<CommitResult> {
    const { keys, codec, registry, queues, replies, agenda, headroom, log } = this.#parts;
    const { writer = new Writer(), request, persistUntil, checkAt = change.now + FIRST_CHECK_MS } = options;
    const persist = <Result>(work: () => Promise<Result>): Promise<Result> =>
      persistUntil ? outlastOutage(work, persistUntil) : work();

    const { id, agent, major, run } = change.head;
    // Worker capacity sizes the tenant's semaphore. An append skips that semaphore, so it skips the look-up.
    const slots = change.changesHead || change.isEmpty ? await persist(() => registry.slotsFor(agent, major)) : 0;
    const needsJob = change.isEmpty || (run.phase === "queued" && run.wake !== change.before?.run.wake);
    if (needsJob) markStranded(change, slots === 0);
    replies.address(change);

    const entries = codec.encodeInline(change) ?? (await persist(() => codec.encodeEntries(change)));
    const plan = planChange(this.#parts, change, entries, slots);
    if (needsJob) queues.planJob(plan, change.head);
    const isLow = options.queueCaps !== undefined && (await headroom.isLow());
    if (options.queueCaps) planQueueCaps(plan, keys, change.head, isLow ? { total: 0 } : options.queueCaps);
    if (request)
      plan.receipt(keys.receipt(id, request.key), request.key, { taskId: id, fingerprint: request.fingerprint });
    const auditContext = change.isEmpty ? undefined : currentAuditContext();
    const record = auditContext?.describeChange(change);
    if (record) plan.command("RPUSH", keys.audit(keys.partitionOf(id), "tail"), record);
    const number = writer.nextNumber();
    const revision = change.changesHead || expected === undefined ? `${writer.id}.${number}` : expected;
    replies.plan(plan, change, { entries, expected, revision });
    const planned = plan.finish({
      writer: writer.id,
      kind: options.writer ? "run" : "update",
      number,
      after: writer.acknowledged,
      expected: expected ?? "",
      revision: change.isEmpty ? undefined : revision,
      task: id,
      checkAt,
    });

    const batches = options.evenIfFull ? this.#batchesEvenIfFull : this.#batches;
    const reply = await persist(() => batches.send(keys.partitionOf(id), planned));
    if (reply[0] === "conflict") return { outcome: "conflict" };
    if (reply[0] === "lost") {
      throw new Error(
        `Redis has lost writes to task ${id} that it had acknowledged, or the task has long had other runs.`,
      );
    }
    if (reply[0] === "full") throw isLow ? storeIsFull() : queueIsFull(keys, change.head, reply[1]);
    if (reply[0] === "repeat" || reply[0] === "old-repeat") {
      const receipt: Receipt = reply[0] === "repeat" ? JSON.parse(reply[1]) : { taskId: id, fingerprint: reply[1] };
      if (record) auditContext?.repeats(receipt.taskId);
      return { outcome: "repeat", receipt };
    }
    if (!change.isEmpty) writer.acknowledged = number;
    if (record) auditContext?.stored();
    const [, promoted] = reply;
    if (promoted > 0 || plan.hasDue) agenda.nudge("run", keys.partitionOf(id));
    for (const entry of change.emptiedSteps.values()) codec.discardSpilled(id, entry);
    reportCommit(change, log, registry.lastSeen(agent)?.serviceLevel?.latencyMs);
    return { outcome: "applied", version: { head: change.head, revision }, entries };
  }
}
