import { TASK_STATES, type TaskState } from "@longhaul/protocol";
import type { Redis } from "ioredis";
import { reach } from "./connection.ts";
import type { Account, Keys } from "./keys.ts";

/** Above every time until the year 2286. */
const BAND = 1e13;

/** A context has one index for all states, to save keys. There, a task's score is its time plus its state's band. */
export function bandOf(state: TaskState): number {
  return TASK_STATES.indexOf(state) * BAND;
}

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
    const latest = BAND - 1;
    const range = [Math.max(0, since), latest, size + 1, Math.min(after?.time ?? latest, latest), after?.id ?? ""];
    const replies = await Promise.all(
      this.#sources(query).map(({ key, bands }) => reach(this.#redis.listTasks(key, [...range, ...bands]))),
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

  /** The indexes that can hold a match. */
  #sources({ contextId, state, ...account }: TaskQuery): { key: string; bands: number[] }[] {
    const keys = this.#keys;
    if (contextId === undefined) {
      return keys.partitions.map((partition) => ({ key: keys.taskIndex(partition, account, state), bands: [0] }));
    }
    return [
      { key: keys.context({ ...account, contextId }, "index"), bands: (state ? [state] : TASK_STATES).map(bandOf) },
    ];
  }
}
