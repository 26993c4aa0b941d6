import { TASK_STATES, type TaskState } from "@longhaul/protocol";
import { type Connection, reach } from "./connection.ts";
import type { Account, Keys } from "./keys.ts";

/** Above every time until the year 2286. */
export const BAND = 1e13;

/** One index holds all states, so that a change of state is one write. A task's score is its time plus its state's band. */
export function bandOf(state: TaskState): number {
  return TASK_STATES.indexOf(state) * BAND;
}

/** A task's place in a list: the time of its latest status, then its id. */
export interface ListPosition {
  time: number;
  id: string;
}

export interface PageRange {
  /** Only tasks whose time is this or later. */
  since?: number;
  /** Only tasks whose time is before this. */
  until?: number;
  /** The last task of the previous page. */
  after?: ListPosition;
  size: number;
}

export interface TaskQuery extends Account, PageRange {
  contextId?: string;
  state?: TaskState;
}

export interface TaskPage {
  /** Newest first. */
  tasks: ListPosition[];
  hasMore: boolean;
  total: number;
}

/** Lists tasks from the indexes that commits keep. A page's cost does not grow with the number of tasks. */
export class TaskIndex {
  readonly #redis: Connection;
  readonly #keys: Keys;

  constructor(redis: Connection, keys: Keys) {
    this.#redis = redis;
    this.#keys = keys;
  }

  list(query: TaskQuery): Promise<TaskPage> {
    return readIndexes(this.#redis, this.#sources(query), query);
  }

  /** The indexes that can hold a match. */
  #sources({ contextId, state, ...account }: TaskQuery): IndexSource[] {
    const keys = this.#keys;
    const bands = (state ? [state] : TASK_STATES).map(bandOf);
    if (contextId !== undefined) return [{ key: keys.context({ ...account, contextId }, "index"), bands }];
    return keys.partitions.map((partition) => ({ key: keys.taskIndex(partition, account), bands }));
  }
}

/** A sorted set, and what is added to the times in each band of it that is to be read. */
interface IndexSource {
  key: string;
  bands: number[];
}

/** One page of several indexes together. */
export async function readIndexes(redis: Connection, sources: IndexSource[], range: PageRange): Promise<TaskPage> {
  const { since = 0, until = BAND, size, after } = range;
  const latest = Math.min(until, BAND) - 1;
  const cursor = after && after.time <= latest ? [after.time, after.id] : [latest + 1, ""];
  const args = [Math.max(0, since), latest, size + 1, ...cursor];
  const replies = await Promise.all(sources.map(({ key, bands }) => reach(redis.listTasks(key, [...args, ...bands]))));

  const found: ListPosition[] = [];
  let total = 0;
  for (const [count, pairs] of replies) {
    total += count;
    for (let at = 0; at < pairs.length; at += 2) found.push({ id: String(pairs[at]), time: Number(pairs[at + 1]) });
  }
  found.sort((a, b) => b.time - a.time || (a.id < b.id ? 1 : -1));
  return { tasks: found.slice(0, size), hasMore: found.length > size, total };
}
