import type { Webhook } from "@longhaul/lifecycle";
import type { Clock } from "../clock.ts";
import { type Connection, reach } from "../connection.ts";
import type { Keys } from "../keys.ts";
import { entryOf, LEASE_MS, progressField, type WebhookRef } from "./layout.ts";

const RENEW_EVERY_MS = 1000;

export interface WebhookParts {
  redis: Connection;
  keys: Keys;
  clock: Clock;
}

/** The sole right to deliver to one webhook, which is what keeps its events in order. It renews itself. */
export class WebhookLease {
  readonly ref: WebhookRef;
  readonly #parts: WebhookParts;
  readonly #lost = new AbortController();
  readonly #renewal: NodeJS.Timeout;
  #end: number;

  constructor(parts: WebhookParts, ref: WebhookRef, takenAt: number) {
    this.ref = ref;
    this.#parts = parts;
    this.#end = takenAt + LEASE_MS;
    this.#renewal = setInterval(() => this.#renew(), RENEW_EVERY_MS).unref();
  }

  /** Aborts when another worker may have the webhook. */
  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  /**
   * Gives the webhook back, to be tried at a time. Without one, it is due as soon as it has an event to get. A time
   * that is meant for one config does not hold for another that has replaced it.
   */
  async release(at?: number, meantFor?: Webhook): Promise<void> {
    clearInterval(this.#renewal);
    await this.#move(at, meantFor);
  }

  async #renew(): Promise<void> {
    const now = this.#parts.clock.now();
    // After a freeze it is given up here and now, before anything more is sent.
    if (now < this.#end && (await this.#move(now + LEASE_MS).catch(() => false))) return;
    clearInterval(this.#renewal);
    this.#lost.abort();
  }

  /** Commands arrive in the order in which they were sent, so each can build on the one before without awaiting it. */
  async #move(to: number | undefined, webhook?: Webhook): Promise<boolean> {
    const { redis, keys, clock } = this.#parts;
    const { taskId, key } = this.ref;
    const from = this.#end;
    this.#end = to ?? 0;
    const moved = redis.moveWebhook(
      [keys.webhooksDue(keys.partitionOf(taskId)), keys.task(taskId, "webhooks"), keys.task(taskId, "log")],
      [entryOf(this.ref), progressField(key), from, to ?? "", clock.now(), key, webhook ? JSON.stringify(webhook) : ""],
    );
    return (await reach(moved)) === 1;
  }
}
