import { Packing } from "@longhaul/blobs";
import { type Connection, reach } from "./connection.ts";
import type { Keys } from "./keys.ts";

export const PAGE_BYTES: number = 256 * 1024;
const WHOLE_PAGE_BYTES: number = 4 * 1024 * 1024;

export type ListName = "log" | "history" | "journal" | "timeline";

export interface Page<Entry> {
  entries: Entry[];
  /** The length of the whole list. */
  length: number;
}

/** Reads a task's lists. An entry that is kept in the file store comes back like any other. */
export class Lists {
  readonly #redis: Connection;
  readonly #keys: Keys;
  readonly #packing: Packing;

  constructor(redis: Connection, keys: Keys, packing: Packing) {
    this.#redis = redis;
    this.#keys = keys;
    this.#packing = packing;
  }

  /** The next entries from index `from`: few enough that a slow reader holds little memory. */
  page<Entry>(taskId: string, list: ListName, from: number): Promise<Page<Entry>> {
    return this.#read(taskId, list, from, Number.MAX_SAFE_INTEGER, PAGE_BYTES);
  }

  /**
   * The entries from index `from` up to `before`, or to the end. Lists only grow, so the pages always fit together.
   * `start` is what has been read of the list's beginning already, as it is stored.
   */
  async range<Entry>(
    taskId: string,
    list: ListName,
    from = 0,
    before: number = Number.MAX_SAFE_INTEGER,
    start: string[] = [],
  ): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (const entry of start.slice(from, before)) {
      if (Packing.isName(entry)) break;
      entries.push(JSON.parse(entry));
    }
    for (let stop = before; from + entries.length < stop; ) {
      const page = await this.#read<Entry>(taskId, list, from + entries.length, stop, WHOLE_PAGE_BYTES);
      for (const entry of page.entries) entries.push(entry);
      stop = Math.min(stop, page.length);
    }
    return entries;
  }

  async #read<Entry>(
    taskId: string,
    list: ListName,
    from: number,
    before: number,
    bytes: number,
  ): Promise<Page<Entry>> {
    const [length, ...stored] = await reach(this.#redis.readPage(this.#keys.task(taskId, list), from, before, bytes));
    const entries: Entry[] = [];
    for (const entry of stored) {
      const isLarge = Packing.isName(entry);
      entries.push(JSON.parse(isLarge ? await this.#packing.load(taskId, entry) : entry));
      if (isLarge) break;
    }
    return { length, entries };
  }
}
