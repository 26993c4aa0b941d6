import type { Redis } from "ioredis";
import { reach } from "./connection.ts";

const PAGE_BYTES: number = 256 * 1024;
const WHOLE_PAGE_BYTES: number = 4 * 1024 * 1024;

export interface Page<Entry> {
  entries: Entry[];
  /** The length of the whole list. */
  length: number;
}

/** The next entries from index `from`: few enough that a slow reader holds little memory. */
export function readPage<Entry>(redis: Redis, key: string, from: number): Promise<Page<Entry>> {
  return read(redis, key, from, Number.MAX_SAFE_INTEGER, PAGE_BYTES);
}

/** The entries from index `from` up to `before`, or to the end. Lists only grow, so the pages always fit together. */
export async function readRange<Entry>(
  redis: Redis,
  key: string,
  from = 0,
  before: number = Number.MAX_SAFE_INTEGER,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (let stop = before; from + entries.length < stop; ) {
    const page = await read<Entry>(redis, key, from + entries.length, stop, WHOLE_PAGE_BYTES);
    for (const entry of page.entries) entries.push(entry);
    stop = Math.min(stop, page.length);
  }
  return entries;
}

async function read<Entry>(
  redis: Redis,
  key: string,
  from: number,
  before: number,
  bytes: number,
): Promise<Page<Entry>> {
  const [length, ...entries] = await reach(redis.readPage(key, from, before, bytes));
  return { length, entries: entries.map((entry) => JSON.parse(entry)) };
}
