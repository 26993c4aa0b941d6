import { digest } from "@longhaul/task";
import type { ValueCodec } from "../codec/value-codec.ts";
import { inParts, toBuffer } from "../sql/database.ts";
import {
  type ArchivedRecord,
  firstArchived,
  type ListName,
  RECORD,
  type StoredPage,
  unpackEntries,
} from "./stored-task.ts";
import type { Tiers } from "./tiers.ts";

const IDS_A_PAGE = 500;

/** A record, and the fence under which it was written. */
export type Archived = ArchivedRecord & { fence: number };

/**
 * Reads what has moved to the database. With no database, it has nothing. Ask Redis first: Redis wins whenever it has a
 * task, and a task is in the database before it leaves Redis, so the two reads cannot both miss it.
 */
export class Archive {
  readonly #tiers: Tiers;
  readonly #codec: ValueCodec;
  /** The records that have been asked for in this turn of the event loop, so that a page of tasks costs one query. */
  #batch: { ids: Set<string>; records: Promise<Map<string, () => Archived>> } | undefined;

  constructor(tiers: Tiers, codec: ValueCodec) {
    this.#tiers = tiers;
    this.#codec = codec;
  }

  async record(taskId: string): Promise<Archived | undefined> {
    if (!this.#tiers.hasDatabase) return undefined;
    if (!this.#batch) {
      const ids = new Set<string>();
      const records = new Promise(setImmediate).then(() => {
        this.#batch = undefined;
        return this.#readRecords([...ids]);
      });
      this.#batch = { ids, records };
    }
    this.#batch.ids.add(taskId);
    return (await this.#batch.records).get(taskId)?.();
  }

  /** The entries from the index `from` to the end of their segment. The length is 0 if there is no such task. */
  async page(taskId: string, list: ListName, from: number): Promise<StoredPage> {
    const record = await this.record(taskId);
    if (!record) return { length: 0, entries: [] };
    const { length, entries } = record.lists[list];
    if (entries || from >= length || from < firstArchived(record, list))
      return { length, entries: entries?.slice(from) ?? [] };
    const segment = await this.#tiers.read((sql) =>
      sql
        .selectFrom("segments")
        .select(["first", "data"])
        .where("task", "=", sql.selectFrom("tasks").select("seq").where("id", "=", taskId))
        .where("list", "=", list)
        .where("first", "<=", from)
        .orderBy("first", "desc")
        .limit(1)
        .executeTakeFirst(),
    );
    if (!segment) return { length: 0, entries: [] };
    return { length, entries: unpackEntries(this.#codec, toBuffer(segment.data)).slice(from - segment.first) };
  }

  /** `context` is the name of the context's hash of values, and `field` a field of it. */
  async value(context: string, field: string): Promise<string | undefined> {
    if (!this.#tiers.hasDatabase) return undefined;
    const row = await this.#tiers.read((sql) =>
      sql
        .selectFrom("context_values")
        .select("data")
        .where("context", "=", context)
        .where("name", "=", digest(field))
        .executeTakeFirst(),
    );
    const [, value]: [field?: string, value?: string] = row ? JSON.parse(this.#codec.unpack(toBuffer(row.data))) : [];
    return value;
  }

  /** The ids of finished tasks whose retention is over, the oldest first. */
  expired(now: number, retentionMs: number, most: number): Promise<string[]> {
    return this.#tiers.read(async (sql) => {
      const archived = sql.selectFrom("tasks").select("id").where("tier", "=", "archive").limit(most);
      const own = await archived.where("expires_at", "<=", now).orderBy("expires_at").execute();
      const usual = await archived
        .where("expires_at", "is", null)
        .where("finished_at", "<=", Math.max(0, now - retentionMs))
        .orderBy("expires_at")
        .orderBy("finished_at")
        .execute();
      return [...own, ...usual].map(({ id }) => id);
    });
  }

  /** The number of the latest row. Rows keep their numbers, whatever becomes of their tasks. */
  async lastSeq(): Promise<number> {
    const { last } = await this.#tiers.read((sql) =>
      sql
        .selectFrom("tasks")
        .select(({ fn }) => fn.max<number | null>("seq").as("last"))
        .executeTakeFirstOrThrow(),
    );
    return last ?? 0;
  }

  /** The id of every task that has a row now, or of the unfinished ones, in pages. */
  async *ids(onlyUnfinished: boolean): AsyncGenerator<string[]> {
    if (!this.#tiers.hasDatabase) return;
    const last = await this.lastSeq();
    for (let after: number | undefined = 0; after !== undefined; ) {
      const from: number = after;
      const rows = await this.#tiers.read((sql) =>
        sql
          .selectFrom("tasks")
          .select(["seq", "id"])
          .where("seq", ">", from)
          .where("seq", "<=", last)
          .where("tier", "!=", "erased")
          .$if(onlyUnfinished, (query) => query.where("finished_at", "is", null))
          .orderBy("seq")
          .limit(IDS_A_PAGE)
          .execute(),
      );
      yield rows.map(({ id }) => id);
      after = rows[IDS_A_PAGE - 1]?.seq;
    }
  }

  /** Each record is decoded by the reader that asked for it, so one that cannot be read fails no other. */
  async #readRecords(ids: string[]): Promise<Map<string, () => Archived>> {
    const records = new Map<string, () => Archived>();
    for (const part of inParts(ids)) {
      const rows = await this.#tiers.read((sql) =>
        sql
          .selectFrom("tasks")
          .innerJoin("segments", "segments.task", "tasks.seq")
          .select(["id", "fence", "data"])
          .where("id", "in", part)
          .where("list", "=", RECORD)
          .execute(),
      );
      for (const { id, fence, data } of rows) {
        records.set(id, () => ({ ...JSON.parse(this.#codec.unpack(toBuffer(data))), fence }));
      }
    }
    return records;
  }
}
