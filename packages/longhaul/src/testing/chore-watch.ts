import type { DueItem, Store } from "@longhaul/store";

const keyOf = ({ kind, taskId, part }: DueItem): string => JSON.stringify([kind, taskId, part]);

/** Knows whether work between tasks, such as telling a parent of its child's end, is still to be done. No head shows it. */
export class ChoreWatch {
  readonly #store: Store;
  readonly #underWay: Set<string> = new Set();
  /** For each partition, the count of writes as of the latest look that found nothing due. */
  readonly #emptyAsOf: Map<number, number> = new Map();
  #writes = 0;

  constructor(store: Store) {
    const { due } = store;
    const take = due.take.bind(due);
    const settle = due.settle.bind(due);
    this.#store = store;
    due.take = async (partition, most) => {
      const writes = this.#writes;
      const items = await take(partition, most);
      for (const item of items) this.#underWay.add(keyOf(item));
      if (items.length === 0) this.#emptyAsOf.set(partition, writes);
      return items;
    };
    due.settle = async (item, next) => {
      await settle(item, next);
      this.#underWay.delete(keyOf(item));
      this.#writes++;
    };
  }

  get isDone(): boolean {
    const { partitions } = this.#store;
    return this.#underWay.size === 0 && partitions.every((each) => this.#emptyAsOf.get(each) === this.#writes);
  }

  /** For after anything that may have made something due. */
  lookAgain(): void {
    this.#writes++;
    this.nudge();
  }

  nudge(): void {
    for (const partition of this.#store.partitions) this.#store.due.nudge(partition);
  }
}
