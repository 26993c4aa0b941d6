import { randomBytes } from "node:crypto";
import type { Head } from "@longhaul/task";
import { leasePrefix } from "../agents/worker-leases.ts";
import type { Limits, PlaceLimit, PlaceRequest } from "./limits.ts";

export interface HolderOptions {
  /** How long the places outlive this process. */
  leaseMs: number;
  renewEveryMs: number;
  /** The worker with whose other leases the places are renewed or freed. */
  workerId?: string;
  /** The task that stands in line while it wants more than it has got. */
  task?: Pick<Head, "id" | "owner">;
}

/** Holds places under one limit, and renews their leases until they are given back. If freeing one fails, its lease lapses. */
export class PlaceHolder {
  readonly #limits: Limits;
  readonly #limit: PlaceLimit;
  readonly #options: HolderOptions;
  readonly #id: string;
  readonly #held: Set<string> = new Set();
  readonly #renewal: NodeJS.Timeout;
  #freed: string[] = [];
  #issued = 0;
  #closed = false;

  constructor(limits: Limits, limit: PlaceLimit, options: HolderOptions) {
    this.#limits = limits;
    this.#limit = limit;
    this.#options = options;
    this.#id = leasePrefix(options.workerId ?? "") + randomBytes(9).toString("base64url");
    this.#renewal = setInterval(() => this.#tell({ keep: [...this.#held] }), options.renewEveryMs).unref();
  }

  get size(): number {
    return this.#held.size;
  }

  /** Takes up to `most` places. `ahead` is how many tasks stand in line before this one. */
  async take(most: number): Promise<{ places: string[]; ahead: number }> {
    // One more than can be had keeps the task in line.
    const length = Math.min(most, Math.max(0, this.#limit.capacity - this.size) + 1);
    const want = Array.from({ length }, () => `${this.#id}.${++this.#issued}`);
    const { taken, ahead } = await this.#send({ want, ...this.#ticket });
    const places = want.slice(0, taken);
    if (this.#closed) {
      this.#freed.push(...places);
      this.flush();
      return { places: [], ahead };
    }
    for (const place of places) this.#held.add(place);
    return { places, ahead };
  }

  /** Redis hears of it with the next `take`, `flush` or renewal. */
  free(place: string): void {
    if (this.#held.delete(place)) this.#freed.push(place);
  }

  flush(): void {
    this.#tell({});
  }

  /** Gives up the task's place in the line, and its turn if that has come. */
  leaveLine(): void {
    this.#tell(this.#ticket);
  }

  /** Gives back every place. The task stays in line, if it stands there. */
  close(): void {
    this.#closed = true;
    clearInterval(this.#renewal);
    for (const place of this.#held) this.free(place);
    this.flush();
  }

  get #ticket(): PlaceRequest {
    const { task } = this.#options;
    // As JSON, since Lua's decoder refuses a lone surrogate.
    return task ? { task: task.id, tenant: JSON.stringify(task.owner.tenant) } : {};
  }

  #tell(request: PlaceRequest): void {
    if (this.#freed.length > 0 || request.keep?.length || request.task) this.#send(request).catch(() => {});
  }

  #send(request: PlaceRequest): ReturnType<Limits["sharePlaces"]> {
    const free = this.#freed;
    this.#freed = [];
    return this.#limits.sharePlaces(this.#limit, { ...request, free, leaseMs: this.#options.leaseMs });
  }
}
