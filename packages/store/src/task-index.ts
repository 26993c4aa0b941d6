import type { TaskState } from "@longhaul/protocol";
import type { Redis } from "ioredis";
import { reach } from "./connection.ts";
import type { Account, Keys } from "./keys.ts";

/** A task's place in a list: the time of its latest status, then its id. */
export interface ListPosition {
  time: number;
  id: string;
}

export interface TaskQuery extends Account {
  contextId?: string;
  state?: TaskState;
  /** Only tasks whose latest status is from this time or later. */
  since?: number;
  /** The last task of the previous page. */
  after?: ListPosition;
  size: number;
}

export interface TaskPage {
  /** Newest first. */
  tasks: ListPosition[];
  hasMore: boolean;
  total: number;
}

/** Lists tasks from the indexes that commits keep. A page's cost does not grow with the number of tasks. */
export class TaskIndex {
  readonly #redis: Redis;
  readonly #keys: Keys;

  constructor(redis: Redis, keys: Keys) {
    this.#redis = redis;
    this.#keys = keys;
  }

  async list(query: TaskQuery): Promise<TaskPage> {
    const { since = 0, size, after } = query;
    const args = [since, size + 1, after?.time ?? "+inf", after?.id ?? ""];
    const replies = await Promise.all(
      this.#sources(query).map((keys) => reach(this.#redis.listTasks(keys.length, keys, args))),
    );

    const found: ListPosition[] = [];
    let total = 0;
    for (const [count, pairs] of replies) {
      total += count;
      for (let at = 0; at < pairs.length; at += 2) found.push({ id: String(pairs[at]), time: Number(pairs[at + 1]) });
    }
    found.sort((a, b) => b.time - a.time || (a.id < b.id ? 1 : -1));
    return { tasks: found.slice(0, size), hasMore: found.length > size, total };
  }

  /** The keys to give the script, for each partition that can hold a match. */
  #sources({ contextId, ...query }: TaskQuery): string[][] {
    const keys = this.#keys;
    if (contextId === undefined)
      return keys.partitions.map((partition) => [keys.taskIndex(partition, query, query.state)]);
    const context = { ...query, contextId };
    return [[keys.taskIndex(keys.partitionOfContext(context), query, query.state), keys.context(context, "turns")]];
  }
}
