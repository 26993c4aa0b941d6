import type { Clock } from "./clock.ts";
import { type Connection, reach } from "./connection.ts";
import type { Keys } from "./keys.ts";

const LEASE_MS = 5000;

const DUE_KINDS = [
  // See that the task's job exists.
  "run",
  // End the waits, or the task, whose time has come.
  "timer",
  // Bring the task's parent up to date with it.
  "parent",
  // Look at the child whose key is the item's part, or cancel it.
  "child",
  // Start the task that cleans up after this one.
  "cleanup",
] as const;
export type DueKind = (typeof DUE_KINDS)[number];

export interface DueItem {
  kind: DueKind;
  taskId: string;
  /** Tells a task's several items of one kind apart. It holds no colon. */
  part?: string;
  /** Redis's time when the item was taken. */
  takenAt: number;
}

/** Work on a taken item that waits on the network. It gives the time at which the item is next due, if ever. */
export type Errand = (signal: AbortSignal) => Promise<number | undefined>;

export function dueEntry(kind: DueKind, taskId: string, part?: string): string {
  return part === undefined ? `${kind}:${taskId}` : `${kind}:${taskId}:${part}`;
}

/** What has to be done for tasks, and when. Commits record it, so no crash can lose it. */
export class Due {
  readonly #redis: Connection;
  readonly #keys: Keys;
  readonly #clock: Clock;
  readonly #listeners: Set<(partition: number) => void> = new Set();

  constructor(redis: Connection, keys: Keys, clock: Clock) {
    this.#redis = redis;
    this.#keys = keys;
    this.#clock = clock;
  }

  /** Takes items that are due. One that is not settled within a few seconds comes due again. */
  async take(partition: number, most: number): Promise<DueItem[]> {
    const key = this.#keys.due(partition);
    const [takenAt, ...entries] = await reach(this.#redis.takeDue(key, this.#clock.skipped, LEASE_MS, most));
    return entries.flatMap((entry) => {
      const [name, taskId = "", part] = entry.split(":");
      // A kind that a newer release recorded is left to that release's workers.
      return DUE_KINDS.filter((kind) => kind === name).map((kind) => ({ kind, taskId, part, takenAt }));
    });
  }

  /** Says when a taken item is next due, if ever. What a commit has recorded since it was taken stands. */
  settle(item: DueItem, next: number | undefined): Promise<void> {
    return this.#move(item, next);
  }

  /** Keeps a taken item from other workers for as long as `errand` runs, and then settles it. */
  async holdDuring(item: DueItem, errand: () => Promise<number | undefined>): Promise<void> {
    let held = Promise.resolve(item);
    const renew = async (last: DueItem): Promise<DueItem> => {
      const takenAt = Math.round(this.#clock.now());
      return this.#move(last, takenAt + LEASE_MS).then(
        () => ({ ...last, takenAt }),
        () => last,
      );
    };
    const timer = setInterval(() => {
      held = held.then(renew);
    }, LEASE_MS / 4).unref();
    const next = await errand().finally(() => clearInterval(timer));
    await this.settle(await held, next);
  }

  async #move({ kind, taskId, part, takenAt }: DueItem, next: number | undefined): Promise<void> {
    const key = this.#keys.due(this.#keys.partitionOf(taskId));
    await reach(this.#redis.settleDue(key, dueEntry(kind, taskId, part), takenAt + LEASE_MS, next ?? ""));
  }

  /** Tells this process's listeners that something is due now, ahead of their next look. */
  nudge(partition: number): void {
    for (const listener of this.#listeners) listener(partition);
  }

  /** Returns the function that stops listening. */
  onNudge(listener: (partition: number) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
