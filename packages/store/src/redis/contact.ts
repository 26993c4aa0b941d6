import type { EventEmitter } from "node:events";
import type { Connection } from "./connection.ts";

/** Time for every healthy worker to reconnect and renew its leases, each of which it tries once a second. */
const SETTLING_MS = 4000;

/** Tracks whether Redis has been reachable lately. Every lease lapses in an outage, so that must not count as a worker's death. */
export class Contact {
  readonly #redis: Connection;
  #steadyFrom = 0;

  /** `redis` has yet to connect, and drops its connection when a reply is overdue. */
  constructor(redis: Connection) {
    this.#redis = redis;
    const events: EventEmitter = redis;
    // A cluster stays ready while one of its masters is away.
    events.once("ready", () => {
      for (const event of ["ready", "node error", "-node"]) events.on(event, () => this.disturb());
    });
  }

  /** Whether Redis has been reachable for so long that a lapsed lease means a dead worker. */
  get isSteady(): boolean {
    return this.#redis.status === "ready" && performance.now() >= this.#steadyFrom;
  }

  disturb(): void {
    this.#steadyFrom = performance.now() + SETTLING_MS;
  }

  /** Asks the server that holds `key` first, since a frozen one looks steady until a reply is overdue. */
  async confirmSteady(key: string): Promise<boolean> {
    await this.#redis.exists(key).catch(() => this.disturb());
    return this.isSteady;
  }
}
