import { randomBytes } from "node:crypto";
import type { Packing } from "@longhaul/blobs";
import { type Change, markStranded } from "@longhaul/lifecycle";
import type { Logger } from "@longhaul/platform";
import { reportCommit } from "@longhaul/telemetry";
import { currentWitness } from "./audit/witness.ts";
import { CommitBatches } from "./commit-batches.ts";
import { type Connection, outlastOutage } from "./connection.ts";
import type { Due } from "./due.ts";
import type { Keys } from "./keys.ts";
import { planQueueCaps, type QueueCaps, queueIsFull, storeIsFull } from "./limits/backlog.ts";
import type { Headroom } from "./limits/headroom.ts";
import { planChange } from "./plan-change.ts";
import type { Queues } from "./queues.ts";
import { RECEIPT_LIFETIME_MS, type Receipt, type RequestIdentity, receiptField } from "./receipts.ts";
import type { Registry } from "./registry.ts";
import type { TaskVersion } from "./task-reader.ts";

/** Most runs are over by then, and cost the reconciler nothing. */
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
  /** Default: a new one. A run keeps its own, since Redis remembers every writer of a task. */
  writer?: Writer;
  /** Leaves a receipt. If this request has left one before, nothing is written. */
  request?: RequestIdentity;
  /** Sends the commit again through an outage, until this aborts. Without it, an outage throws UNAVAILABLE. */
  persistUntil?: AbortSignal;
  /** When the reconciler should check that the task's job exists. */
  checkAt?: number;
  /** Refuses a new task with UNAVAILABLE if the queue is this deep, or Redis is nearly full. A repeated request still passes. */
  queueCaps?: QueueCaps;
  /** Goes past Redis's `maxmemory`. For a small change that lets a task be removed. */
  evenIfFull?: boolean;
}

export type CommitResult =
  { outcome: "applied"; version: TaskVersion } | { outcome: "conflict" } | { outcome: "repeat"; receipt: Receipt };

export interface CommitterParts {
  redis: Connection;
  keys: Keys;
  packing: Packing;
  registry: Registry;
  queues: Queues;
  due: Due;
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
   * Applies a change if the head still has the `expected` revision, which is undefined for a new task. Then adds the
   * job that the change calls for. An empty change tries the task's gates again, and adds its job if that is missing.
   */
  async commit(change: Change, expected: string | undefined, options: CommitOptions = {}): Promise<CommitResult> {
    const { keys, packing, registry, queues, due, headroom, log } = this.#parts;
    const { writer = new Writer(), request, persistUntil, checkAt = change.now + FIRST_CHECK_MS } = options;
    const persist = <Result>(work: () => Promise<Result>): Promise<Result> =>
      persistUntil ? outlastOutage(work, persistUntil) : work();

    const { id, agent, major, run } = change.head;
    // Only gates need the number, and a change that just appends goes through none.
    const slots = change.changesHead || change.isEmpty ? await persist(() => registry.slotsFor(agent, major)) : 0;
    const needsJob = change.isEmpty || (run.phase === "queued" && run.wake !== change.before?.run.wake);
    if (needsJob) markStranded(change, slots === 0);

    const plan = planChange(keys, change, await persist(() => packing.pack(change)), slots);
    const isLow = options.queueCaps !== undefined && (await headroom.isLow());
    if (options.queueCaps) planQueueCaps(plan, keys, change.head, isLow ? { total: 0 } : options.queueCaps);
    if (request) {
      const receipt: Receipt = { taskId: id, fingerprint: request.fingerprint };
      plan.receipt(keys.receipt(id, request.key), JSON.stringify(receipt), RECEIPT_LIFETIME_MS);
      plan.command("HSET", keys.task(id, "commits"), receiptField(request.key), "");
    }
    const witness = change.isEmpty ? undefined : currentWitness();
    const record = witness?.describeChange(change);
    if (record) plan.command("RPUSH", keys.audit(keys.partitionOf(id), "tail"), record);
    const number = writer.nextNumber();
    const revision = change.changesHead || expected === undefined ? `${writer.id}.${number}` : expected;
    const planned = plan.finish({
      writer: writer.id,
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
    if (reply[0] === "lost") throw new Error(`Redis has lost writes to task ${id} that it had acknowledged.`);
    if (reply[0] === "full") throw isLow ? storeIsFull() : queueIsFull(keys, change.head, reply[1]);
    if (reply[0] === "repeat") {
      const receipt: Receipt = JSON.parse(reply[1]);
      if (record) witness?.repeats(receipt.taskId);
      return { outcome: "repeat", receipt };
    }
    if (!change.isEmpty) writer.acknowledged = number;
    if (record) witness?.stored();
    const [, admitted, promoted] = reply;
    if (admitted && needsJob) queues.add(change.head);
    if (promoted > 0 || plan.hasDue) due.nudge(keys.partitionOf(id));
    reportCommit(change, log, registry.lastSeen(agent)?.serviceLevel?.latencyMs);
    return { outcome: "applied", version: { head: change.head, revision } };
  }
}
