import type { Keys } from "../redis/keys.ts";
import { inParts } from "../sql/database.ts";
import type { Sql } from "../sql/dialect.ts";
import { BAND, type IndexSource, type ListPosition, type PageRange } from "../tasks/bands.ts";
import { hasCounts, indexName } from "./entries.ts";
import type { Tiers } from "./tiers.ts";

/** Far above the time for which a statement waits for the database. */
const LONGEST_READ_US = 60_000_000;

/** Some bands of one index. */
interface Slice {
  name: string;
  bands: number[];
}

/** The state of Redis when it was read for a page. */
export interface Reading {
  overlap: string[];
  /** Redis's time in each partition that was read, in microseconds. */
  times: Map<number, number>;
  /** This process's monotonic time just before. */
  sentAt: number;
}

/** Reads the database's mirror of Redis's indexes. `overlap` names the tasks to leave out, since Redis lists them too. */
export class ArchivedIndexes {
  readonly #tiers: Tiers;
  readonly #keys: Keys;

  constructor(tiers: Tiers, keys: Keys) {
    this.#tiers = tiers;
    this.#keys = keys;
  }

  /**
   * Up to one more than a page from each band, in no order, and the total, of the tasks that were not in Redis at the
   * reading. Undefined if the database no longer tells which those were, so that Redis must be read again.
   */
  page(
    sources: IndexSource[],
    range: PageRange,
    reading: Reading,
  ): Promise<{ found: ListPosition[]; total: number } | undefined> {
    const { since = 0, until = BAND, size, after } = range;
    const isBounded = since > 0 || until < BAND;
    return this.#tiers.snapshot(async (sql) => {
      const overlap = await this.#inRedisAt(sql, reading);
      if (!overlap) return undefined;
      const slices = this.#slicesOf(sources);
      const counts = await countsOf(sql, slices);
      const twice = (await entriesOf(sql, slices, overlap)).filter(({ time }) => time >= since && time < until);
      const hidden = new Set(twice.map(({ id }) => id));
      // A band by itself comes out of the index in order. A context's few tasks are sorted.
      const parts = [
        ...counts.map(({ name, band, count }) => ({ name, bands: [band], count: isBounded ? undefined : count })),
        ...slices.filter(({ name }) => !hasCounts(name)).map((slice) => ({ ...slice, count: undefined })),
      ];

      const found: ListPosition[] = [];
      let total = -twice.length;
      for (const { name, bands, count } of parts) {
        const matching = sql
          .selectFrom("index_entries")
          .where("name", "=", name)
          .where("band", "in", bands)
          .where("time", ">=", since);
        total +=
          count ??
          (
            await matching
              .where("time", "<", until)
              .select(({ fn }) => fn.countAll<number>().as("all"))
              .executeTakeFirstOrThrow()
          ).all;
        // SQLite seeks by one upper bound only.
        const rest = after
          ? matching
              .where("time", "<", Math.min(until, after.time + 1))
              .where((row) => row("time", "<", after.time).or("id", "<", after.id))
          : matching.where("time", "<", until);
        const rows = await rest
          .select(["id", "time"])
          .orderBy("time", "desc")
          .orderBy("id", "desc")
          .limit(size + 1 + hidden.size)
          .execute();
        for (const row of rows) if (!hidden.has(row.id)) found.push(row);
      }
      return { found, total };
    });
  }

  /** How many entries the indexes have in each band, by what the band adds to a score. */
  countByBand(sources: IndexSource[], overlap: string[]): Promise<Map<number, number>> {
    return this.#tiers.snapshot(async (sql) => {
      const slices = this.#slicesOf(sources);
      const totals = new Map<number, number>();
      const add = (band: number, count: number): unknown =>
        totals.set(band * BAND, (totals.get(band * BAND) ?? 0) + count);
      for (const { band, count } of await countsOf(sql, slices)) add(band, count);
      for (const { band } of await entriesOf(sql, slices, overlap)) add(band, -1);
      return totals;
    });
  }

  /** How many entries have each score, for indexes whose scores are a few small numbers. */
  countByScore(indexKeys: string[], overlap: string[]): Promise<Map<number, number>> {
    return this.#tiers.snapshot(async (sql) => {
      const slices = this.#slicesOf(indexKeys.map((key) => ({ key, bands: [0] })));
      const totals = new Map<number, number>();
      for (const { name } of slices) {
        const rows = await sql
          .selectFrom("index_entries")
          .select(({ fn }) => ["time", fn.countAll<number>().as("count")])
          .where("name", "=", name)
          .where("band", "=", 0)
          .groupBy("time")
          .execute();
        for (const { time, count } of rows) totals.set(time, (totals.get(time) ?? 0) + count);
      }
      for (const { time } of await entriesOf(sql, slices, overlap)) totals.set(time, (totals.get(time) ?? 0) - 1);
      return totals;
    });
  }

  /** The last members before `before` and from `from` on, of an index whose members sort as text. */
  membersBefore(key: string, from: string, before: string, size: number): Promise<string[]> {
    return this.#tiers.snapshot(async (sql) => {
      const rows = await sql
        .selectFrom("index_entries")
        .select("id")
        .where("name", "=", indexName(this.#keys, key))
        .where("band", "=", 0)
        .where("time", "=", 0)
        .where("id", ">=", from)
        .where("id", "<", before)
        .orderBy("id", "desc")
        .limit(size)
        .execute();
      return rows.map(({ id }) => id);
    });
  }

  /** The latest of a context's turns up to a time, newest first. Those of one millisecond go by when they moved. */
  turnsUpTo(key: string, time: number, size: number): Promise<ListPosition[]> {
    return this.#tiers.snapshot((sql) =>
      sql
        .selectFrom("index_entries")
        .select(["id", "time"])
        .where("name", "=", indexName(this.#keys, key))
        .where("band", "=", 0)
        .where("time", "<=", time)
        .orderBy("time", "desc")
        .orderBy("task", "desc")
        .limit(size)
        .execute(),
    );
  }

  /**
   * The overlap, and the tasks that have been copied since. Undefined if one of those was in the database before, since
   * it may have been there alone at the reading.
   */
  async #inRedisAt(sql: Sql, { overlap, times, sentAt }: Reading): Promise<string[] | undefined> {
    const ids = new Set(overlap);
    if (times.size === 0) return overlap;
    const rows = await sql
      .selectFrom("tasks")
      .select(["id", "fence", "replaced_at"])
      .where("fence", ">", Math.min(...times.values()))
      .where("fence", "<", Math.max(...times.values()) + LONGEST_READ_US)
      .execute();
    const elapsed = (performance.now() - sentAt) * 1000;
    for (const { id, fence, replaced_at: replacedAt } of rows) {
      const readAt = times.get(this.#keys.partitionOf(id)) ?? Infinity;
      // A fence from the future is from before Redis's clock was put back.
      if (ids.has(id) || fence <= readAt || fence > readAt + elapsed) continue;
      if (replacedAt !== null && replacedAt > readAt) return undefined;
      ids.add(id);
    }
    return [...ids];
  }

  /** All partitions share one index here. */
  #slicesOf(sources: IndexSource[]): Slice[] {
    const byName = new Map(sources.map(({ key, bands }) => [indexName(this.#keys, key), bands]));
    return [...byName].map(([name, bands]) => ({ name, bands: bands.map((band) => band / BAND) }));
  }
}

function isIn(slices: Slice[]): (row: { name: string; band: number }) => boolean {
  const bands = new Map(slices.map(({ name, bands }) => [name, bands]));
  return ({ name, band }) => bands.get(name)?.includes(band) ?? false;
}

async function countsOf(sql: Sql, slices: Slice[]): Promise<{ name: string; band: number; count: number }[]> {
  const names = slices.map(({ name }) => name).filter(hasCounts);
  const rows =
    names.length > 0 ? await sql.selectFrom("index_counts").selectAll().where("name", "in", names).execute() : [];
  return rows.filter(isIn(slices));
}

async function entriesOf(sql: Sql, slices: Slice[], ids: string[]): Promise<(ListPosition & { band: number })[]> {
  const entries = [];
  for (const part of inParts(ids)) {
    const rows = await sql
      .selectFrom("index_entries")
      .select(["name", "band", "time", "id"])
      .where("task", "in", sql.selectFrom("tasks").select("seq").where("id", "in", part))
      .execute();
    entries.push(...rows.filter(isIn(slices)));
  }
  return entries;
}
