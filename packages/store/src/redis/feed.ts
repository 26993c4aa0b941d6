import type { EventEmitter } from "node:events";
import type { Connection } from "./connection.ts";

const TICK_MS = 1000;
/** Every listener is told to check for itself once in this many ticks. */
const TICKS_BETWEEN_CHECKS = 15;

/** Gets each message. Undefined means that some may have been lost, so the listener should read the state from Redis. */
export type Listener = (message: string | undefined) => void;

interface Subscription {
  listeners: Set<Listener>;
  /** Spreads the periodic checks over time. */
  checkOnTick: number;
}

/** Notifications over one connection, for just the channels that this process listens to. They can be lost. */
export class Feed {
  readonly #redis: Connection;
  readonly #subscriptions: Map<string, Subscription> = new Map();
  readonly #timer: NodeJS.Timeout;
  #tick = 0;

  constructor(redis: Connection) {
    this.#redis = redis;
    const events: EventEmitter = redis;
    events.on("smessage", (channel: string, message: string) => this.#tell(channel, message));
    // A cluster has the second event, after a failover and after a slot has moved.
    for (const event of ["ready", "subscribersReady"]) {
      events.on(event, () => {
        for (const channel of this.#subscriptions.keys()) this.#subscribe(channel);
      });
    }
    this.#timer = setInterval(() => this.#check(), TICK_MS).unref();
  }

  /** The listener's first call, with undefined, comes once nothing can be missed. Returns the function that stops it. */
  listen(channel: string, listener: Listener): () => void {
    const existing = this.#subscriptions.get(channel);
    const subscription = existing ?? { listeners: new Set(), checkOnTick: this.#tick };
    subscription.listeners.add(listener);
    if (existing) queueMicrotask(() => listener(undefined));
    else {
      this.#subscriptions.set(channel, subscription);
      this.#subscribe(channel);
    }
    return () => {
      if (!subscription.listeners.delete(listener) || subscription.listeners.size > 0) return;
      this.#subscriptions.delete(channel);
      this.#redis.sunsubscribe(channel).catch(() => {}); // A lost connection has no subscriptions.
    };
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #subscribe(channel: string): void {
    // If it fails, the connection is down or about to be dropped, and the next one subscribes.
    const tell = (): void => this.#tell(channel, undefined);
    this.#redis.ssubscribe(channel).then(tell, tell);
  }

  #tell(channel: string, message: string | undefined): void {
    for (const listener of this.#subscriptions.get(channel)?.listeners ?? []) listener(message);
  }

  #check(): void {
    if (this.#subscriptions.size === 0) return;
    // A subscriber's connection can die in silence. An unanswered ping makes ioredis replace it.
    this.#redis.ping().catch(() => {});
    this.#tick = (this.#tick + 1) % TICKS_BETWEEN_CHECKS;
    for (const [channel, { checkOnTick }] of this.#subscriptions) {
      if (checkOnTick === this.#tick) this.#tell(channel, undefined);
    }
  }
}
