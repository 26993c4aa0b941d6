import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import type { Logger } from "@longhaul/platform";
import { type Job, Worker } from "bullmq";
import type { Connection } from "./connection.ts";
import type { Contact } from "./contact.ts";

const RENEW_EVERY_MS = 1000;
/** A lock that has lapsed is noticed within twice this time. */
const STALL_CHECK_MS = 1000;
/** How long closing waits for commands that are under way, if Redis does not answer. */
const CLOSE_WITHIN_MS = 500;

const nextTick = promisify(process.nextTick);

export interface QueueRef {
  partition: number;
  agent: string;
  major: number;
}

export interface Wakeup {
  taskId: string;
  wake: number;
}

/** A job whose lock is renewed until one of its methods is called. Neither throws: a lost lock only means a stale job. */
export interface HeldJob extends Wakeup {
  /** Whether a worker has lost its lock on it before. */
  stalled: boolean;
  finish(): Promise<void>;
  /** Returns it to the front of its queue. */
  putBack(): Promise<void>;
}

export function queueName({ agent, major }: QueueRef): string {
  return `${agent}.v${major}`;
}

export interface ConsumerOptions {
  redis: Connection;
  contact: Contact;
  prefix: string;
  leaseMs: number;
  log: Logger;
}

/** Takes jobs from one queue when asked to, so that a worker can share its slots among all of its queues. */
export class QueueConsumer {
  readonly #worker: Worker<Wakeup>;
  readonly #options: ConsumerOptions;
  /** Job ids, by the token of their lock. */
  readonly #held: Map<string, string> = new Map();
  readonly #underWay: Set<Promise<unknown>> = new Set();
  readonly #closed: AbortController = new AbortController();
  #waiting = 0;

  constructor(queue: QueueRef, options: ConsumerOptions) {
    this.#options = options;
    this.#worker = new Worker<Wakeup>(queueName(queue), null, {
      connection: options.redis,
      prefix: options.prefix,
      lockDuration: options.leaseMs,
      stalledInterval: STALL_CHECK_MS,
      // The task's head counts crashes. BullMQ would fail a job on its second stall.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
    });
    this.#worker.on("error", (error) => this.#report(error));
    this.#repeat(RENEW_EVERY_MS, () => this.#renew());
    this.#repeat(STALL_CHECK_MS, () => this.#requeueStalled());
  }

  /** How many more jobs were waiting when the last one was taken. */
  get waiting(): number {
    return this.#waiting;
  }

  /** The next job. Undefined if none has come for a few seconds, or once the consumer is closed. */
  async next(): Promise<HeldJob | undefined> {
    const job = await this.#track(this.#take(true));
    this.#waiting = job ? 1 : 0;
    return job;
  }

  /** Up to `most` of the jobs that are waiting, in one round trip. BullMQ has no command that takes several. */
  async several(most: number): Promise<HeldJob[]> {
    const orNone = (error: unknown): undefined => void this.#report(error);
    const jobs = Array.from({ length: most }, () => this.#track(this.#take(false)).catch(orNone));
    // BullMQ sends its commands a few microtasks later, and this one has to come after them.
    await nextTick();
    const waiting = this.#options.redis.llen(this.#worker.toKey("wait")).catch(orNone);
    const taken = (await Promise.all(jobs)).filter((job) => job !== undefined);
    this.#waiting = taken.length < most ? 0 : ((await waiting) ?? 0);
    return taken;
  }

  /** Leaves nothing behind that would make another worker wait for a lease or a poll. */
  async close(): Promise<void> {
    this.#closed.abort();
    await this.#worker.close(true);
    // BullMQ wakes one waiting worker for a new job. If that was us, the call must go out again.
    const passOn = Promise.allSettled(this.#underWay)
      .then(() => this.#options.redis.zadd(this.#worker.toKey("marker"), 0, "0"))
      .catch((error) => this.#report(error));
    await Promise.race([passOn, delay(CLOSE_WITHIN_MS, undefined, { ref: false })]);
  }

  async #take(block: boolean): Promise<HeldJob | undefined> {
    const token = randomUUID();
    const job: Job<Wakeup> | undefined = await this.#worker.getNextJob(token, { block });
    if (job?.id === undefined) return undefined;
    this.#held.set(token, job.id);
    const letGo = async (move: Promise<unknown>): Promise<void> => {
      this.#held.delete(token);
      await this.#track(move).catch((error) => this.#report(error));
    };
    const held = {
      stalled: job.stalledCounter > 0,
      ...job.data,
      finish: () => letGo(job.moveToCompleted(undefined, token, false)),
      putBack: () => letGo(job.moveToWait(token)),
    };
    if (!this.#closed.signal.aborted) return held;
    await held.putBack();
    return undefined;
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
    const { redis, leaseMs } = this.#options;
    const lapsed = new Set(
      await this.#worker.extendJobLocks([...this.#held.values()], [...this.#held.keys()], leaseMs),
    );
    const retaken = [...this.#held]
      .filter(([, id]) => lapsed.has(id))
      .map(([token, id]) => redis.set(`${this.#worker.toKey(id)}:lock`, token, "PX", leaseMs, "NX"));
    await Promise.all(retaken);
  }

  /** In place of BullMQ's own timer, which after an outage would take every job from its healthy worker. */
  async #requeueStalled(): Promise<void> {
    const isSteady = await this.#options.contact.confirmSteady(this.#worker.toKey("meta"));
    if (isSteady) await this.#worker.getBackend().moveStalledJobsToWait();
  }

  #report(error: unknown): void {
    this.#options.log.debug({ err: error, queue: this.#worker.name }, "a queue command failed");
  }
}
