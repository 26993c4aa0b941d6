import { setTimeout as delay } from "node:timers/promises";
import type { Head } from "@longhaul/lifecycle";
import type { Logger } from "@longhaul/platform";
import { Queue } from "bullmq";
import { type Connection, reach } from "./connection.ts";
import type { Contact } from "./contact.ts";
import type { Keys } from "./keys.ts";
import { QueueConsumer, type QueueRef, queueName, type Wakeup } from "./queue-consumer.ts";

const FLUSH_MS = 500;

const jobIdOf = (taskId: string, wake: number): string => `${taskId}_${wake}`;

/** BullMQ's queues: one for each partition, agent and major version. A job only says "look at this task". */
export class Queues {
  readonly #redis: Connection;
  readonly #keys: Keys;
  readonly #contact: Contact;
  readonly #log: Logger;
  readonly #producers: Map<string, Queue<Wakeup>> = new Map();
  #latestAdd: Promise<unknown> | undefined;

  constructor(redis: Connection, keys: Keys, contact: Contact, log: Logger) {
    this.#redis = redis;
    this.#keys = keys;
    this.#contact = contact;
    this.#log = log;
  }

  /** Adds the task's job, unless it exists. Nobody waits for this: if it is lost, the reconciler adds it again. */
  add(head: Head): void {
    const { id, run } = head;
    const { name, producer } = this.#producerFor(head);
    // BullMQ drops an add whose id exists, and the job that asked a question may still be there when the answer comes.
    const options = { jobId: jobIdOf(id, run.wake), removeOnComplete: true, removeOnFail: true };
    this.#latestAdd = producer.add("run", { taskId: id, wake: run.wake }, options).catch((error) => {
      this.#log.warn({ err: error, taskId: id }, "a job was not added; the reconciler will add it");
      // A queue whose first handshake failed stays broken.
      if (this.#producers.get(name) === producer) this.#producers.delete(name);
      return producer.close().catch(() => {});
    });
  }

  /** Removes the jobs of an ended task that no worker has taken. `prompt` fails in an outage, where BullMQ would wait. */
  async withdraw(head: Head, prompt: Connection): Promise<void> {
    // Jobs are taken in order, so those that are left are the latest.
    for (let wake = head.run.wake; wake > 0; wake--) {
      const jobId = jobIdOf(head.id, wake);
      if (!(await reach(prompt.exists(this.#keys.inQueue(head, jobId))))) return;
      await this.#producerFor(head).producer.remove(jobId);
    }
  }

  /** One consumer for each partition. A job whose lock is not renewed for `leaseMs` goes to another worker. */
  consume(agent: string, major: number, leaseMs: number): QueueConsumer[] {
    return this.#keys.partitions.map((partition) => {
      const prefix = this.#keys.queuePrefix(partition);
      const options = { redis: this.#redis, contact: this.#contact, prefix, leaseMs, log: this.#log };
      return new QueueConsumer({ partition, agent, major }, options);
    });
  }

  /** Gives the jobs of tasks that were just handed over a moment to get out, so that they need not wait for a repair. */
  async flush(): Promise<void> {
    await Promise.race([this.#latestAdd, delay(FLUSH_MS, undefined, { ref: false })]);
  }

  #producerFor({ id, agent, major }: Head): { name: string; producer: Queue<Wakeup> } {
    const queue = { partition: this.#keys.partitionOf(id), agent, major };
    const name = `${queue.partition}:${queueName(queue)}`;
    return { name, producer: this.#producers.get(name) ?? this.#openProducer(name, queue) };
  }

  #openProducer(name: string, queue: QueueRef): Queue<Wakeup> {
    const producer = new Queue<Wakeup>(queueName(queue), {
      connection: this.#redis,
      prefix: this.#keys.queuePrefix(queue.partition),
      // Nothing reads BullMQ's own event stream.
      streams: { events: { maxLen: 10 } },
    });
    producer.on("error", () => {}); // The store's own connection reports outages.
    this.#producers.set(name, producer);
    return producer;
  }
}
