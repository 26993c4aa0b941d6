import type { Redis } from "ioredis";

/** Time for every healthy worker to reconnect and renew its leases, each of which it tries once a second. */
const SETTLING_MS = 4000;

/** Tells a worker's silence from Redis's. Leases lapse during an outage, and that says nothing about their holders. */
export class Contact {
  readonly #redis: Redis;
  #steadyFrom = 0;

  /** `redis` is connected, and drops its connection when a reply is overdue. */
  constructor(redis: Redis) {
    this.#redis = redis;
    redis.on("ready", () => {
      this.#steadyFrom = performance.now() + SETTLING_MS;
    });
  }

  /** Whether Redis has been there for so long that a lapsed lease means a dead worker. */
  get isSteady(): boolean {
    return this.#redis.status === "ready" && performance.now() >= this.#steadyFrom;
  }

  /** Asks Redis first, since a frozen one looks steady until a reply is overdue. */
  async confirmSteady(): Promise<boolean> {
    await this.#redis.ping();
    return this.isSteady;
  }
}
