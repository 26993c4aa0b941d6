import type { Expression, ExpressionBuilder, SqlBool } from "kysely";
import type { Tiers } from "../archive/tiers.ts";
import { inParts } from "../sql/database.ts";
import type { Sql } from "../sql/dialect.ts";
import type { Tables } from "../sql/tables.ts";
import type { ListPosition } from "../tasks/bands.ts";
import { type TaskFilter, wantedFacts } from "./filter.ts";
import { type Intersection, intersect, type PositionList } from "./intersect.ts";
import { keyOf, SLOTS, timeOf } from "./tables.ts";
import { wordIndexOf } from "./word-index.ts";
import type { WordQuery } from "./words.ts";

/** The last time whose positions a number holds exactly. It is in the year 2248. */
const LAST_TIME: number = Math.floor(Number.MAX_SAFE_INTEGER / SLOTS);

/** Reads the search index within one snapshot of the database. */
export function readIndex<Result>(tiers: Tiers, read: (index: IndexReader) => Promise<Result>): Promise<Result> {
  return tiers.snapshot((sql) => read(new IndexReader(sql)));
}

export class IndexReader {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** The newest matches, until there are more than `enough`. */
  find(filter: TaskFilter, words: WordQuery | undefined, enough: number): Promise<Intersection> {
    const { idPrefix, since = 0, until = LAST_TIME } = filter;
    const lists = [
      ...(idPrefix === undefined ? [] : [this.#withIdPrefix(idPrefix)]),
      ...(words ? [wordIndexOf(this.#sql).matching(this.#sql, words)] : []),
      ...wantedFacts(filter).map((facts) => this.#withOneOf(facts.map(keyOf))),
    ];
    if (lists.length === 0) throw new Error("A search needs something to look for.");
    return intersect(lists, { since: Math.max(since, 0), until: Math.min(until, LAST_TIME) }, enough);
  }

  /** The tasks at these positions, in no order. */
  async tasksAt(positions: number[]): Promise<ListPosition[]> {
    const tasks: ListPosition[] = [];
    for (const part of inParts(positions)) {
      const rows = await this.#rows((row) => row("position", "in", part));
      for (const { id, position } of rows) tasks.push({ id, time: timeOf(position) });
    }
    return tasks;
  }

  async positionsOf(ids: string[]): Promise<Set<number>> {
    const positions = new Set<number>();
    for (const part of inParts(ids)) {
      for (const { position } of await this.#rows((row) => row("id", "in", part))) positions.add(position);
    }
    return positions;
  }

  #rows(
    condition: (row: ExpressionBuilder<Tables, "search_tasks" | "tasks">) => Expression<SqlBool>,
  ): Promise<{ id: string; position: number }[]> {
    return this.#sql
      .selectFrom("search_tasks")
      .innerJoin("tasks", "tasks.seq", "search_tasks.task")
      .select(["id", "position"])
      .where(condition)
      .execute();
  }

  /** Few ids share a prefix, so all of them are read. */
  #withIdPrefix(prefix: string): PositionList {
    const all = async (): Promise<number[]> =>
      positionsIn(await this.#rows((row) => row("id", ">=", prefix).and("id", "<", `${prefix}~`)));
    return {
      newest: async (from, before, most) =>
        highest(
          (await all()).filter((at) => at >= from && at < before),
          most,
        ),
      among: async (positions) => (await all()).filter((at) => positions.includes(at)),
    };
  }

  /** Each key is read by itself, so that it comes out of the table in order. No task has two of them. */
  #withOneOf(keys: string[]): PositionList {
    const rows = keys.map((key) => this.#sql.selectFrom("search_facts").select("position").where("key", "=", key));
    const fromEach = async (narrow: (query: (typeof rows)[number]) => (typeof rows)[number]): Promise<number[]> =>
      positionsIn((await Promise.all(rows.map((query) => narrow(query).execute()))).flat());
    return {
      async newest(from, before, most): Promise<number[]> {
        const found = await fromEach((query) =>
          query.where("position", ">=", from).where("position", "<", before).orderBy("position", "desc").limit(most),
        );
        return highest(found, most);
      },
      among: (positions) => fromEach((query) => query.where("position", "in", positions)),
    };
  }
}

const positionsIn = (rows: { position: number }[]): number[] => rows.map(({ position }) => position);
const highest = (positions: number[], most: number): number[] => positions.sort((a, b) => b - a).slice(0, most);
