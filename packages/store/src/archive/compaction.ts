import { unlessUnreadable } from "../codec/errors.ts";
import type { ValueCodec } from "../codec/value-codec.ts";
import { type Connection, reach } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import { packEntries, type StoredPage, unpackEntries } from "./stored-task.ts";

// With no database, a finished task's log is replaced by a hash of compressed segments. Its fields are `length`, `firsts`,
// which lists the index at which each segment starts, and those indexes.

/** A shorter log is not worth a key of another kind. */
const LEAST_EVENTS = 16;
const SEGMENT_BYTES: number = 256 * 1024;

export class CompactedLogs {
  readonly #redis: Connection;
  readonly #keys: Keys;
  readonly #codec: ValueCodec;

  constructor(redis: Connection, keys: Keys, codec: ValueCodec) {
    this.#redis = redis;
    this.#keys = keys;
    this.#codec = codec;
  }

  /** The task must be finished, so that its log grows no more. A log that this process cannot decrypt stays as it is. */
  async compact(taskId: string, length: number): Promise<void> {
    if (length < LEAST_EVENTS) return;
    const log = this.#keys.task(taskId, "log");
    const segments = new Map<number, Buffer>();
    for (let first = 0; first < length; ) {
      const [, ...entries] = await reach(this.#redis.readPage(log, first, length, SEGMENT_BYTES));
      if (entries.length === 0) return;
      try {
        segments.set(first, packEntries(this.#codec, entries));
      } catch (error) {
        return unlessUnreadable(error);
      }
      first += entries.length;
    }
    const fields = ["firsts", JSON.stringify([...segments.keys()]), ...[...segments].flat()];
    const others = [this.#keys.task(taskId, "compacted"), this.#keys.task(taskId, "commits")];
    await reach(this.#redis.compactLog([log, ...others], [length, ...fields]));
  }

  /** The entries from the index `from` to the end of their segment. Undefined if the log is not compacted. */
  async page(taskId: string, from: number): Promise<StoredPage | undefined> {
    const key = this.#keys.task(taskId, "compacted");
    const [length, firsts] = await reach(this.#redis.hmget(key, "length", "firsts"));
    if (!length || !firsts) return undefined;
    const starts: number[] = JSON.parse(firsts);
    const first = starts.findLast((start) => start <= from) ?? 0;
    const data = await reach(this.#redis.hgetBuffer(key, String(first)));
    return data ? { length: Number(length), entries: unpackEntries(this.#codec, data).slice(from - first) } : undefined;
  }
}
