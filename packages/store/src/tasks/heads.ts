import { randomUUID } from "node:crypto";
import type { Change, Child, Head, Wait } from "@longhaul/task";
import { LRUCache } from "lru-cache";
import type { ValueCodec } from "../codec/value-codec.ts";
import { type Connection, reach } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import type { CommitPlan } from "./commit/commit-plan.ts";
import { applyDifference, type Difference, differenceFrom } from "./list-difference.ts";

/** The field of a task's hash of commits that holds its open work. It is a payload. */
export const OPEN_WORK = "open";

/** A head with fewer waits and children holds them itself. */
const LEAST_KEPT_APART = 32;
const CACHED_CHARACTERS: number = 32 * 1024 * 1024;

/** A task's waits and children at one moment. It never changes, so any process may keep it. */
interface OpenWork {
  id: string;
  waits: Wait[];
  children: Child[];
}

interface StoredHead extends Head {
  /** In place of `waits` and `children`: how they differ from the open work with this id. */
  open?: { id: string; waits: Difference<Wait>; children: Difference<Child> };
}

/**
 * Encodes and decodes heads. Every commit that changes a head writes it, and every decision reads it. So one with much
 * open work has that stored apart, and holds only the difference: in it, each unchanged wait or child takes one bit.
 */
export class Heads {
  readonly #redis: Connection;
  readonly #keys: Keys;
  readonly #codec: ValueCodec;
  readonly #cache: LRUCache<string, OpenWork> = new LRUCache({ maxSize: CACHED_CHARACTERS });
  readonly #reads: Map<string, Promise<OpenWork | undefined>> = new Map();
  /** The open work that Redis holds for as long as it holds the head. */
  readonly #openWorkOf: WeakMap<Head, OpenWork> = new WeakMap();

  constructor(redis: Connection, keys: Keys, codec: ValueCodec) {
    this.#redis = redis;
    this.#keys = keys;
    this.#codec = codec;
  }

  /** `maySplit` is false while a process of the first release may read the head. */
  plan(plan: CommitPlan, { head, before }: Change, maySplit: boolean): void {
    const { id, waits, children = [] } = head;
    const [headKey, commits] = [this.#keys.task(id, "head"), this.#keys.task(id, "commits")];
    const count = waits.length + children.length;
    let work = before && this.#openWorkOf.get(before);
    if (count < LEAST_KEPT_APART || !maySplit) {
      if (work) plan.command("HDEL", commits, OPEN_WORK);
      plan.set(headKey, this.#codec.encode(head));
      return;
    }

    const differ = (from: OpenWork): NonNullable<StoredHead["open"]> => ({
      id: from.id,
      waits: differenceFrom(from.waits, waits),
      children: differenceFrom(from.children, children),
    });
    let open = work && differ(work);
    // At this size, the differences have cost about as much as storing the whole again.
    if (!work || !open || (open.waits.added.length + open.children.added.length) ** 2 > count) {
      work = { id: randomUUID(), waits, children };
      open = differ(work);
      const text = this.#codec.encode(work);
      plan.command("HSET", commits, OPEN_WORK, text);
      this.#cache.set(work.id, work, { size: text.length });
    }
    this.#openWorkOf.set(head, work);
    plan.set(headKey, this.#codec.encode({ ...head, waits: [], children: undefined, open } satisfies StoredHead));
  }

  /** Undefined if the task has had other open work stored since `stored` was read, or is gone. Read it again then. */
  decode(stored: string): Head | Promise<Head | undefined> {
    const head = this.#codec.decode<StoredHead>(stored);
    if (!head.open) return head;
    const cached = this.#cache.get(head.open.id);
    return cached
      ? this.#join(head, cached)
      : this.#read(head.id, head.open.id).then((work) => work && this.#join(head, work));
  }

  /** For a head and its open work that one script has read together. */
  decodeWith(stored: string, openWork: string | undefined): Head {
    const head = this.#codec.decode<StoredHead>(stored);
    if (!head.open) return head;
    if (openWork === undefined) throw openWorkIsLost(head.id);
    return this.#join(head, this.#codec.decode(openWork));
  }

  #join({ open, ...rest }: StoredHead, work: OpenWork): Head {
    if (!open) return rest;
    const children = applyDifference(work.children, open.children);
    const head = { ...rest, waits: applyDifference(work.waits, open.waits), ...(children.length > 0 && { children }) };
    this.#openWorkOf.set(head, work);
    return head;
  }

  /** Shared, since a thousand children can come due at once. */
  #read(taskId: string, id: string): Promise<OpenWork | undefined> {
    const read = async (): Promise<OpenWork | undefined> => {
      const text = await reach(this.#redis.hget(this.#keys.task(taskId, "commits"), OPEN_WORK));
      if (text === null) return undefined;
      const work = this.#codec.decode<OpenWork>(text);
      if (!this.#cache.has(work.id)) this.#cache.set(work.id, work, { size: text.length });
      return work.id === id ? work : undefined;
    };
    const reading = this.#reads.get(id) ?? read().finally(() => this.#reads.delete(id));
    this.#reads.set(id, reading);
    return reading;
  }
}

export function openWorkIsLost(taskId: string): Error {
  return new Error(`Redis lacks the open waits and calls of task ${taskId}.`);
}
