import type { Head } from "@longhaul/lifecycle";
import { type Connection, reach } from "./connection.ts";
import type { ContextRef, Keys } from "./keys.ts";

/** Reads what the tasks of one context share. Commits write it. */
export class Conversations {
  readonly #redis: Connection;
  readonly #keys: Keys;

  constructor(redis: Connection, keys: Keys) {
    this.#redis = redis;
    this.#keys = keys;
  }

  /** The ids of up to `limit` tasks that were sent just before this one, oldest first. */
  async turnsBefore(head: Head, limit: number): Promise<string[]> {
    const turns = this.#keys.context(head, "turns");
    const position = await reach(this.#redis.lpos(turns, head.id, "RANK", -1));
    return position ? reach(this.#redis.lrange(turns, Math.max(0, position - limit), position - 1)) : [];
  }

  async value(context: ContextRef, key: string): Promise<string | undefined> {
    return (await reach(this.#redis.hget(this.#keys.context(context, "state"), JSON.stringify(key)))) ?? undefined;
  }
}
