import { randomInt } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import type { Webhook } from "@longhaul/lifecycle";
import type { Logger } from "@longhaul/platform";
import { digest, isOutage, type Store, type WebhookLease } from "@longhaul/store";
import { taskFields } from "@longhaul/telemetry";
import { LRUCache } from "lru-cache";
import { Poller } from "../poller.ts";
import { Destination } from "./destination.ts";
import { deliverRound } from "./round.ts";
import { type PushSettings, Sender } from "./sender.ts";

const LOOK_EVERY_MS = 200;
const MOST_AT_ONCE = 256;
const BATCH = 32;
/** How long, at most, a webhook steps aside while its destination is busy. */
const STEP_ASIDE_MS = 1000;
const AFTER_FAULT_MS = 5000;

interface Pause {
  until: number;
  webhook?: Webhook;
}

/** Delivers the webhooks that are due. It takes no slot and runs no agent code, so any worker serves any task. */
export class Courier {
  readonly #store: Store;
  readonly #log: Logger;
  readonly #sender: Sender;
  readonly #retryForMs: number;
  readonly #poller: Poller;
  readonly #destinations: LRUCache<string, Destination> = new LRUCache({ max: 10_000 });
  /** Each delivery under way, and what cuts it off. */
  readonly #active: Map<Promise<void>, AbortController> = new Map();
  #stopped = false;

  constructor(store: Store, settings: PushSettings, log: Logger) {
    this.#store = store;
    this.#log = log;
    this.#sender = new Sender(settings);
    this.#retryForMs = settings.pushRetryFor;
    this.#poller = new Poller(store.partitions, LOOK_EVERY_MS, (partition) => this.#take(partition));
  }

  /** Gives requests in flight `graceMs` to finish. What is cut off is sent again by the next worker. */
  async stop(graceMs: number): Promise<void> {
    this.#stopped = true;
    this.#poller.stop();
    await Promise.race([Promise.all(this.#active.keys()), delay(graceMs, undefined, { ref: false })]);
    for (const cutOff of this.#active.values()) cutOff.abort();
    await Promise.all(this.#active.keys());
  }

  async #take(partition: number): Promise<boolean> {
    const most = Math.min(BATCH, MOST_AT_ONCE - this.#active.size);
    if (most <= 0) return false;
    const leases = await this.#store.webhooks.take(partition, most).catch((error) => this.#report(error));
    for (const lease of leases ?? []) {
      // A look at another partition may have filled the room.
      if (this.#stopped || this.#isFull) lease.release().catch((error) => this.#report(error));
      else this.#start(lease, partition);
    }
    return leases?.length === most;
  }

  get #isFull(): boolean {
    return this.#active.size >= MOST_AT_ONCE;
  }

  #start(lease: WebhookLease, partition: number): void {
    const cutOff = new AbortController();
    const delivery = this.#deliver(lease, AbortSignal.any([cutOff.signal, lease.lost])).finally(() => {
      // The last free place goes to any partition, or the one with a backlog would keep them all.
      const next = this.#isFull ? randomInt(this.#store.partitions.length) : partition;
      this.#active.delete(delivery);
      this.#poller.look(next);
    });
    this.#active.set(delivery, cutOff);
  }

  async #deliver(lease: WebhookLease, signal: AbortSignal): Promise<void> {
    const pause = await this.#round(lease, signal).catch((error): Pause | undefined => {
      if (signal.aborted) return undefined;
      this.#report(error, lease.ref.taskId);
      return { until: this.#store.clock.now() + AFTER_FAULT_MS };
    });
    await lease.release(pause?.until, pause?.webhook).catch((error) => this.#report(error, lease.ref.taskId));
  }

  async #round({ ref }: WebhookLease, signal: AbortSignal): Promise<Pause | undefined> {
    const store = this.#store;
    const [record, task] = await Promise.all([store.webhooks.read(ref), store.tasks.read(ref.taskId)]);
    if (!record || !task) return undefined;
    const { origin } = new URL(record.webhook.url);
    const destination = this.#destination(task.head.owner.tenant, origin);
    if (destination.isBusy) return { until: store.clock.now() + randomInt(STEP_ASIDE_MS / 2, STEP_ASIDE_MS) };

    const log = this.#log.child({ ...taskFields(task.head), configId: record.webhook.id, destination: origin });
    const round = { store, sender: this.#sender, destination, retryForMs: this.#retryForMs, log, task, signal };
    const until = await destination.occupy(() => deliverRound(round, record));
    return until === undefined ? undefined : { until, webhook: record.webhook };
  }

  #destination(tenant: string, origin: string): Destination {
    const key = digest(tenant, origin);
    const destination =
      this.#destinations.get(key) ?? new Destination(this.#log.child({ tenant, destination: origin }));
    this.#destinations.set(key, destination);
    return destination;
  }

  #report(error: unknown, taskId?: string): undefined {
    if (!isOutage(error) && !this.#stopped) this.#log.error({ err: error, taskId }, "Delivering a webhook failed");
  }
}
