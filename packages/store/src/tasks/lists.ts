import { jsonSize } from "@longhaul/protocol";
import type { CompactedLogs } from "../archive/compaction.ts";
import type { Archive } from "../archive/reads.ts";
import type { ListName, StoredPage } from "../archive/stored-task.ts";
import type { Codec } from "../codec/codec.ts";
import { type Connection, reach } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import type { OldEvents } from "./old-events.ts";

export const PAGE_BYTES: number = 256 * 1024;
const WHOLE_PAGE_BYTES: number = 4 * 1024 * 1024;

export interface Page<Entry> {
  entries: Entry[];
  /** The length of the whole list. */
  length: number;
}

/** Is called with the number of stored bytes that are about to be decoded. If it throws, so does the read. */
export type Meter = (bytes: number) => void;

interface ListsParts {
  redis: Connection;
  keys: Keys;
  codec: Codec;
  archive: Archive;
  compactedLogs: CompactedLogs;
  oldEvents: OldEvents;
  meter?: Meter;
}

/** Reads a task's lists, wherever they are kept. An entry that is in the file store comes back like any other. */
export class Lists {
  readonly #parts: ListsParts;

  constructor(parts: ListsParts) {
    this.#parts = parts;
  }

  metered(meter: Meter): Lists {
    return new Lists({ ...this.#parts, meter });
  }

  /** The next entries from index `from`: few enough that a slow reader holds little memory. */
  page<Entry>(
    taskId: string,
    list: ListName,
    from: number,
    before: number = Number.MAX_SAFE_INTEGER,
  ): Promise<Page<Entry>> {
    return this.#read(taskId, list, from, before, PAGE_BYTES);
  }

  /**
   * The entries from index `from` up to `before`, or to the end. Lists only grow, so the pages fit together, except
   * for the journal and timeline of a task that restarts meanwhile.
   * `start` is what has been read of the list's beginning already, as it is stored.
   */
  async range<Entry>(
    taskId: string,
    list: ListName,
    from = 0,
    before: number = Number.MAX_SAFE_INTEGER,
    start: string[] = [],
  ): Promise<Entry[]> {
    const entries = this.#parts.codec.decodeInline<Entry>(start.slice(from, before));
    for (let stop = before; from + entries.length < stop; ) {
      const page = await this.#read<Entry>(taskId, list, from + entries.length, stop, WHOLE_PAGE_BYTES);
      for (const entry of page.entries) entries.push(entry);
      stop = Math.min(stop, page.length);
    }
    return entries;
  }

  /**
   * The last entries of such a range that fit in `budget`, by `jsonSize`, and at least one. Undefined if the list is
   * shorter, as it is once its task has been removed.
   */
  async latest<Entry>(
    taskId: string,
    list: ListName,
    { from, before, start = [], budget }: { from: number; before: number; start?: string[]; budget: number },
  ): Promise<Entry[] | undefined> {
    const stored = start.slice(from, before);
    for (let next = from + stored.length, bytes = 0; next < before; ) {
      const { entries } = await this.stored(taskId, list, next, before, WHOLE_PAGE_BYTES);
      if (entries.length === 0) return undefined;
      next += entries.length;
      for (const entry of entries) bytes += entry.length;
      for (const entry of entries) stored.push(entry);
      // Stored text can be longer than what it holds, as when it is encrypted.
      while (bytes > 2 * budget && stored.length > 1) bytes -= stored.shift()?.length ?? 0;
    }
    const { codec, meter } = this.#parts;
    const latest: Entry[] = [];
    let size = 0;
    for (const text of stored.reverse()) {
      const inline = codec.decodeInline<Entry>([text]);
      const decoded = inline.length > 0 ? inline : await codec.decodeEntries<Entry>(taskId, [text], meter);
      size += jsonSize(decoded);
      if (size > budget && latest.length > 0) break;
      latest.push(...decoded);
    }
    return latest.reverse();
  }

  /** About `bytes` of entries as they are stored, or one segment. The length is 0 if there is no such task. */
  async stored(taskId: string, list: ListName, from: number, before: number, bytes: number): Promise<StoredPage> {
    const { meter } = this.#parts;
    // The meter is called only once a page has been read, so metered pages are small.
    const page = await this.#fetch(taskId, list, from, before, meter ? Math.min(bytes, PAGE_BYTES) : bytes);
    meter?.(page.entries.reduce((sum, entry) => sum + entry.length, 0));
    return page;
  }

  async #fetch(taskId: string, list: ListName, from: number, before: number, bytes: number): Promise<StoredPage> {
    const page = await this.#unmoved(taskId, list, from, before, bytes);
    if (list !== "log" || page.entries.length > 0 || from >= Math.min(before, page.length)) return page;
    return { ...page, entries: (await this.#parts.oldEvents.read(taskId, from)).slice(0, before - from) };
  }

  /** The same, but with no entries if the first is an old event that has moved to the file store. */
  async #unmoved(taskId: string, list: ListName, from: number, before: number, bytes: number): Promise<StoredPage> {
    const { redis, keys, archive, compactedLogs } = this.#parts;
    const key = keys.task(taskId, list);
    const [length, ...entries] = await reach(
      list === "log"
        ? redis.readLogPage(key, keys.task(taskId, "commits"), from, before, bytes)
        : redis.readPage(key, from, before, bytes),
    );
    // No task has an empty list.
    if (length > 0) return { length, entries };
    const page =
      (list === "log" && (await compactedLogs.page(taskId, from))) || (await archive.page(taskId, list, from));
    return { length: page.length, entries: page.entries.slice(0, Math.max(0, before - from)) };
  }

  async #read<Entry>(
    taskId: string,
    list: ListName,
    from: number,
    before: number,
    bytes: number,
  ): Promise<Page<Entry>> {
    const { length, entries } = await this.stored(taskId, list, from, before, bytes);
    return { length, entries: await this.#parts.codec.decodeEntries(taskId, entries, this.#parts.meter) };
  }
}
