import { randomUUID } from "node:crypto";
import type { Logger } from "@longhaul/platform";
import { type Job, Worker } from "bullmq";
import type { Redis } from "ioredis";

const RENEW_EVERY_MS = 1000;
/** A lock that has lapsed is noticed within twice this time. */
const STALL_CHECK_MS = 1000;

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
  finish(): Promise<void>;
  /** Returns it to the front of its queue. */
  putBack(): Promise<void>;
}

export function queueName({ agent, major }: QueueRef): string {
  return `${agent}.v${major}`;
}

/** Takes jobs from one queue when asked to, so that a worker can share its slots among all of its queues. */
export class QueueConsumer {
  readonly #worker: Worker<Wakeup>;
  readonly #log: Logger;
  /** Job ids, by the token of their lock. */
  readonly #held: Map<string, string> = new Map();
  readonly #renewal: NodeJS.Timeout;
  #renewing = false;

  constructor(queue: QueueRef, options: { redis: Redis; prefix: string; leaseMs: number; log: Logger }) {
    this.#log = options.log;
    this.#worker = new Worker<Wakeup>(queueName(queue), null, {
      connection: options.redis,
      prefix: options.prefix,
      lockDuration: options.leaseMs,
      stalledInterval: STALL_CHECK_MS,
      // The task's head counts crashes. BullMQ would fail a job on its second stall.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
    });
    this.#worker.on("error", (error) => this.#report(error));
    this.#worker.startStalledCheckTimer().catch((error) => this.#report(error));
    this.#renewal = setInterval(() => this.#renew(options.leaseMs), RENEW_EVERY_MS);
  }

  /** The next job. Undefined if none has come for a few seconds, or once the consumer is closed. */
  async next(): Promise<HeldJob | undefined> {
    const token = randomUUID();
    const job: Job<Wakeup> | undefined = await this.#worker.getNextJob(token);
    if (job?.id === undefined) return undefined;
    this.#held.set(token, job.id);
    const letGo = async (move: Promise<unknown>): Promise<void> => {
      this.#held.delete(token);
      await move.catch((error) => this.#report(error));
    };
    return {
      ...job.data,
      finish: () => letGo(job.moveToCompleted(undefined, token, false)),
      putBack: () => letGo(job.moveToWait(token)),
    };
  }

  async close(): Promise<void> {
    clearInterval(this.#renewal);
    await this.#worker.close(true);
  }

  async #renew(leaseMs: number): Promise<void> {
    if (this.#held.size === 0 || this.#renewing) return;
    this.#renewing = true;
    await this.#worker
      .extendJobLocks([...this.#held.values()], [...this.#held.keys()], leaseMs)
      .catch((error) => this.#report(error));
    this.#renewing = false;
  }

  #report(error: unknown): void {
    this.#log.debug({ err: error, queue: this.#worker.name }, "a queue command failed");
  }
}
