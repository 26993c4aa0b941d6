import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import type { Logger } from "@longhaul/infra";
import { createRedisBackendFactory, type Job, Worker } from "bullmq";
import { leasePrefix } from "../agents/worker-leases.ts";
import type { Connection } from "../redis/connection.ts";
import type { Contact } from "../redis/contact.ts";
import { ConsumerBackend } from "./backend.ts";
import { ConsumerConnection } from "./consumer-connection.ts";
import { type QueueKeys, taskOfJob } from "./queue-keys.ts";

const RENEW_EVERY_MS = 1000;
/** A lock that has lapsed is noticed within twice this time. */
const STALL_CHECK_MS = 1000;
/** How long closing waits for commands that are under way, if Redis does not answer. */
const CLOSE_WITHIN_MS = 500;
/** How long finished jobs gather, so that removing them takes one write to disk and seldom delays the next commit. */
const FINISH_AFTER_MS = 50;
/** How many jobs at each end of a queue a worker looks at. */
const PEEKED = 512;

export interface Wakeup {
  taskId: string;
  wake: number;
}

/** A job whose lock is renewed until one of its methods is called. None throws: a lost lock only means a stale job. */
export interface HeldJob extends Wakeup {
  /** Whether a worker has lost its lock on it before. */
  stalled: boolean;
  finish(): Promise<void>;
  /** The same, with the other jobs of the next moments. Until then no job can be added under its id. */
  finishSoon(): Promise<void>;
  /** Returns it to the front of its queue. */
  putBack(): Promise<void>;
}

export interface WaitingJob {
  id: string;
  taskId: string;
}

export interface ConsumerOptions {
  redis: Connection;
  contact: Contact;
  queue: QueueKeys;
  workerId: string;
  leaseMs: number;
  log: Logger;
}

/** Takes jobs from one queue when asked to, so that a worker can share its slots among all of its queues. */
export class QueueConsumer {
  readonly #worker: Worker<Wakeup, void, string, ConsumerBackend>;
  readonly #options: ConsumerOptions;
  /** Job ids, by the token of their lock. */
  readonly #held: Map<string, string> = new Map();
  readonly #underWay: Set<Promise<unknown>> = new Set();
  readonly #closed: AbortController = new AbortController();
  #nextFinish: Promise<void> | undefined;

  constructor(options: ConsumerOptions) {
    this.#options = options;
    this.#worker = new Worker<Wakeup, void, string, ConsumerBackend>(
      options.queue.name,
      null,
      {
        connection: options.redis,
        prefix: options.queue.prefix,
        // The store checks the server itself. BullMQ would write its warnings past the log.
        skipVersionCheck: true,
        lockDuration: options.leaseMs,
        stalledInterval: STALL_CHECK_MS,
        // The task's head counts crashes. BullMQ would fail a job on its second stall.
        maxStalledCount: Number.MAX_SAFE_INTEGER,
      },
      createRedisBackendFactory({ Backend: ConsumerBackend, Connection: ConsumerConnection }),
    );
    this.#worker.getBackend().target = options;
    this.#worker.on("error", (error) => this.#report(error));
    this.#repeat(RENEW_EVERY_MS, () => this.#renew());
    this.#repeat(STALL_CHECK_MS, () => this.#requeueStalled());
  }

  /** How many more jobs were waiting when the last one was taken. */
  get waiting(): number {
    return this.#worker.getBackend().waiting;
  }

  /** The next job. Undefined if none has come for a few seconds, or once the consumer is closed. */
  next(): Promise<HeldJob | undefined> {
    return this.#track(this.#take(true));
  }

  /** Up to `most` of the jobs that are waiting, in one round trip. BullMQ has no command that takes several. */
  async several(most: number): Promise<HeldJob[]> {
    const orNone = (error: unknown): undefined => void this.#report(error);
    const jobs = Array.from({ length: most }, () => this.#track(this.#take(false)).catch(orNone));
    return (await Promise.all(jobs)).filter((job) => job !== undefined);
  }

  /** The jobs that are waiting, the next one first. Of a very long queue, those at both ends. */
  async peek(): Promise<WaitingJob[]> {
    const { redis, queue } = this.#options;
    const ids = await redis.lrange(queue.key("wait"), -PEEKED, -1);
    const newest = ids.length < PEEKED ? [] : await redis.lrange(queue.key("wait"), 0, PEEKED - 1);
    // So that the next free slot is kept for this queue, though it was empty when it was last asked.
    if (ids.length > 0) this.#worker.getBackend().expectJob();
    return [...new Set([...newest, ...ids])].reverse().map((id) => ({ id, taskId: taskOfJob(id) }));
  }

  /** Makes these the next jobs, in this order. One that has been taken meanwhile stays as it is. */
  async moveToFront(jobs: WaitingJob[]): Promise<void> {
    const moves = jobs.toReversed().map(({ id }) => this.#worker.getBackend().changePriority(id, 0, true));
    await Promise.allSettled(moves);
  }

  /** Leaves nothing behind that would make another worker wait for a lease or a poll. */
  async close(): Promise<void> {
    const { redis, queue } = this.#options;
    const { waitToken = this.#newToken() } = this.#worker.getBackend();
    this.#closed.abort();
    await this.#worker.close(true);
    // If a job came just as our wait was cut off, it has to go back, and another worker has to be woken.
    const passOn = Promise.allSettled(this.#underWay)
      .then(() => redis.leaseJobs(queue.forLeases, waitToken, 0))
      .catch((error) => this.#report(error));
    await Promise.race([passOn, delay(CLOSE_WITHIN_MS, undefined, { ref: false })]);
  }

  async #take(block: boolean): Promise<HeldJob | undefined> {
    const token = this.#newToken();
    const backend = this.#worker.getBackend();
    if (block) backend.waitToken = token;
    const job: Job<Wakeup> | undefined = await this.#worker.getNextJob(token, { block });
    backend.waitToken = undefined;
    if (job?.id === undefined) return undefined;
    this.#held.set(token, job.id);
    const letGo = async (move: Promise<unknown>): Promise<void> => {
      this.#held.delete(token);
      await this.#track(move).catch((error) => this.#report(error));
    };
    const finish = (): Promise<void> => letGo(job.moveToCompleted(undefined, token, false));
    const held = {
      stalled: job.stalledCounter > 0,
      ...job.data,
      finish,
      finishSoon: () => this.#untilNextFinish().then(finish),
      putBack: () => letGo(job.moveToWait(token)),
    };
    if (!this.#closed.signal.aborted) return held;
    await held.putBack();
    return undefined;
  }

  #newToken(): string {
    return leasePrefix(this.#options.workerId) + randomUUID();
  }

  #untilNextFinish(): Promise<void> {
    this.#nextFinish ??= delay(FINISH_AFTER_MS).then(() => {
      this.#nextFinish = undefined;
    });
    return this.#nextFinish;
  }

  #track<Result>(work: Promise<Result>): Promise<Result> {
    this.#underWay.add(work);
    return work.finally(() => this.#underWay.delete(work));
  }

  async #repeat(pauseMs: number, work: () => Promise<void>): Promise<void> {
    while (await delay(pauseMs, true, { signal: this.#closed.signal }).catch(() => false)) {
      await work().catch((error) => this.#report(error));
    }
  }

  /** A lock that has lapsed, as all do in a long outage, is taken again unless another worker has it by now. */
  async #renew(): Promise<void> {
    if (this.#held.size === 0) return;
    const { redis, queue, leaseMs } = this.#options;
    const lapsed = new Set(
      await this.#worker.extendJobLocks([...this.#held.values()], [...this.#held.keys()], leaseMs),
    );
    const retaken = [...this.#held]
      .filter(([, id]) => lapsed.has(id))
      .map(([token, id]) => redis.set(queue.lock(id), token, "PX", leaseMs, "NX"));
    await Promise.all(retaken);
  }

  /** In place of BullMQ's own timer, which after an outage would take every job from its healthy worker. */
  async #requeueStalled(): Promise<void> {
    const isSteady = await this.#options.contact.confirmSteady(this.#options.queue.key("meta"));
    if (isSteady) await this.#worker.getBackend().moveStalledJobsToWait();
  }

  #report(error: unknown): void {
    this.#options.log.debug({ err: error, queue: this.#worker.name }, "a queue command failed");
  }
}
