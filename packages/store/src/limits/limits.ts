import { callForPlace, type Head, type Owner } from "@longhaul/lifecycle";
import { type Connection, reach } from "../connection.ts";
import type { Feed } from "../feed.ts";
import type { Keys } from "../keys.ts";
import type { Store } from "../store.ts";

/** What a limit applies to. */
export type LimitRef =
  | { of: "tasks"; agent: string }
  | { of: "steps"; agent: string; name: string }
  | { of: "requests"; agent: string; caller: Owner }
  | { of: "streams"; caller: Owner };

/** A limit on how many hold a place at once. */
export type PlaceLimit = LimitRef & { capacity: number };

/** A token bucket that gains a token every `intervalMs`, and holds `burst` of them. */
export type RateLimit = LimitRef & { intervalMs: number; burst: number };

/** The header of `places.lua` describes it. */
export interface PlaceRequest {
  leaseMs?: number;
  free?: string[];
  keep?: string[];
  want?: string[];
  task?: string;
  tenant?: string;
}

export interface PlaceReply {
  taken: number;
  /** How many tasks stand in line before this one. */
  ahead: number;
}

/** Why a task that is ready to run has not been given to a worker. */
export type Holdback = "serial" | "maxConcurrentTasks" | "tenant-share";

/** Limits that hold across every process and partition. Each has a hash tag of its own. */
export class Limits {
  readonly #redis: Connection;
  readonly #keys: Keys;
  readonly #feed: Feed;
  readonly #store: Store;

  constructor(redis: Connection, keys: Keys, feed: Feed, store: Store) {
    this.#redis = redis;
    this.#keys = keys;
    this.#feed = feed;
    this.#store = store;
  }

  /** Takes up to `most` tokens, or says how long to wait for one. A task that is named keeps its turn meanwhile. */
  async takeTokens(limit: RateLimit, most: number, taskId = ""): Promise<{ taken: number; waitMs: number }> {
    const keys = [this.#keys.limit(limit, "bucket"), this.#keys.limit(limit, "turns")];
    const args = [this.#store.clock.skipped, limit.intervalMs, limit.burst, most, taskId];
    const [taken, waitMs] = await reach(this.#redis.takeTokens(keys, args));
    return { taken, waitMs };
  }

  /** Frees, renews and takes places, and wakes the tasks whose turn has come. With no request, it only does the last. */
  async sharePlaces(limit: PlaceLimit, request: PlaceRequest = {}): Promise<PlaceReply> {
    const keys = (["leases", "line", "rounds", "calls"] as const).map((part) => this.#keys.limit(limit, part));
    const whole = { capacity: limit.capacity, leaseMs: 0, free: [], keep: [], want: [], ...request };
    const [taken, ahead, ...called] = await reach(this.#redis.sharePlaces(keys, JSON.stringify(whole)));
    // A task that is not woken is called again once its turn has lapsed.
    for (const taskId of called) this.#wake(limit, taskId).catch(() => {});
    return { taken, ahead };
  }

  /** Calls `listener` when the task's turn may have come. Returns the function that stops it. */
  watchTurn(limit: PlaceLimit, taskId: string, listener: () => void): () => void {
    return this.#feed.listen(this.#keys.limit(limit, "calls"), (called) => {
      if ((called ?? taskId) === taskId) listener();
    });
  }

  async holdback(head: Head): Promise<Holdback | undefined> {
    if (head.run.phase !== "queued") return undefined;
    const { registry } = this.#store;
    const standsIn = async (line: string): Promise<boolean> =>
      Number((await reach(this.#redis.zscore(line, head.id))) ?? -1) >= 0;

    if (await standsIn(this.#keys.context(head, "gate"))) return "serial";
    if (await standsIn(this.#keys.limit({ of: "tasks", agent: head.agent }, "line"))) return "maxConcurrentTasks";
    if (!(await standsIn(this.#keys.tenantGate(head)))) return undefined;
    // A tenant's share follows from the cap where that is lower than the workers' slots.
    const cap = (await registry.find(head.agent))?.maxConcurrentTasks;
    return cap === (await registry.slotsFor(head.agent, head.major)) ? "maxConcurrentTasks" : "tenant-share";
  }

  async #wake(limit: PlaceLimit, taskId: string): Promise<void> {
    const record = await this.#store.tasks.read(taskId);
    const cause = { actor: { type: "worker", id: "limit" }, operation: "limit" } as const;
    const result =
      record && (await this.#store.update(record, cause, (change) => callForPlace(change, limit.of === "tasks")));
    // It has ended, is paused or waits for something else, so the next in line need not wait for it.
    const willCome = result?.outcome === "applied" && result.version.head.run.phase !== "idle";
    if (!willCome) await this.sharePlaces(limit, { free: [`turn:${taskId}`] });
  }
}
