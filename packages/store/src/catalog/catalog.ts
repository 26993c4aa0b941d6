import { type Owner, STATES, type State } from "@longhaul/lifecycle";
import { type Connection, reach } from "../connection.ts";
import type { Keys } from "../keys.ts";
import { BAND, type ListPosition, type PageRange, readIndexes, type TaskPage } from "../task-index.ts";
import { AUDIENCES, type Audience, audienceBand, contextPrefix, stateBand } from "./entries.ts";
import { shelvesToRead } from "./shelves.ts";

const ID_LENGTH = 36;

/** The tasks that a question is about. */
export interface CatalogScope {
  agents: string[];
  /** Undefined means every tenant. */
  tenant: string | undefined;
}

/** Finds tasks for operators, whoever sent them. The cost of an answer does not grow with the number of tasks. */
export class Catalog {
  readonly #redis: Connection;
  readonly #keys: Keys;

  constructor(redis: Connection, keys: Keys) {
    this.#redis = redis;
    this.#keys = keys;
  }

  /** By the time at which they were sent, newest first. */
  list(scope: CatalogScope, states: readonly State[], range: PageRange): Promise<TaskPage> {
    const bands = states.map(stateBand);
    const sources = this.#sets("tasks", scope).map((key) => ({ key, bands }));
    return readIndexes(this.#redis, sources, range);
  }

  /** The same for one caller's tasks, with any agent and in any state. */
  listOwned(owner: Owner, range: PageRange): Promise<TaskPage> {
    const sources = this.#keys.partitions.map((partition) => ({ key: this.#keys.owned(partition, owner), bands: [0] }));
    return readIndexes(this.#redis, sources, range);
  }

  /** The tasks that wait for a person, the longest wait first. */
  inbox(scope: CatalogScope, who: Audience | undefined, size: number, after?: ListPosition): Promise<TaskPage> {
    const bands = (who ? [who] : AUDIENCES).map(audienceBand);
    const sources = this.#sets("inbox", scope).map((key) => ({ key, bands }));
    return readIndexes(this.#redis, sources, { size, after });
  }

  /** A context's tasks, each tenant's newest first. Digests are short, so check each head. */
  async inContext(
    { contextId, tenant }: { contextId: string; tenant: string | undefined },
    size: number,
    after?: string,
  ): Promise<{ id: string; position: string }[]> {
    const prefix = contextPrefix(contextId, tenant);
    // Whatever `after` holds, the range stays within the prefix. No member has a character above "~".
    const [from, to] = [`(${prefix}${after ?? "~"}`, `[${prefix}`];
    const found = await Promise.all(
      this.#keys.partitions.map((partition) =>
        reach(this.#redis.zrange(this.#keys.contextCatalog(partition), from, to, "BYLEX", "REV", "LIMIT", 0, size)),
      ),
    );
    const members = found.flat().sort().reverse().slice(0, size);
    return members.map((member) => ({ id: member.slice(-ID_LENGTH), position: member.slice(prefix.length) }));
  }

  /** How many tasks are in each state. */
  async countStates(scope: CatalogScope): Promise<Map<State, number>> {
    const ranges = STATES.map((state) => ({ from: stateBand(state), before: stateBand(state) + BAND }));
    const counts = await this.#count(scope, ranges);
    return new Map(STATES.map((state, index) => [state, counts[index] ?? 0]));
  }

  /** For each time, how many of the tasks that have yet to start were sent before it. */
  countSubmitted(scope: CatalogScope, times: number[]): Promise<number[]> {
    const from = stateBand("submitted");
    const ranges = times.map((time) => ({ from, before: from + time }));
    return this.#count(scope, ranges);
  }

  async #count(scope: CatalogScope, ranges: { from: number; before: number }[]): Promise<number[]> {
    const bounds = ranges.flatMap(({ from, before }) => [from, before - 1]);
    const replies = await Promise.all(
      this.#sets("tasks", scope).map((key) => reach(this.#redis.countRanges(key, bounds))),
    );
    return ranges.map((_, index) => replies.reduce((sum, counts) => sum + (counts[index] ?? 0), 0));
  }

  #sets(part: "tasks" | "inbox", { agents, tenant }: CatalogScope): string[] {
    const shelves = shelvesToRead(tenant);
    return this.#keys.partitions.flatMap((partition) =>
      agents.flatMap((agent) => shelves.map((shelf) => this.#keys.catalog(partition, part, agent, shelf))),
    );
  }
}
