import type { ColumnType, Generated } from "kysely";
import type { SearchTables } from "../search/tables.ts";
import type { UsageTables } from "../usage/tables.ts";

/** SQLite's driver gives an ArrayBuffer. */
type Bytes = ColumnType<Buffer | ArrayBuffer, Buffer, Buffer>;

/** The archive's tables. `migrations.ts` makes them. Times are milliseconds since 1970 on Redis's clock. */
export interface Tables extends UsageTables, SearchTables {
  meta: { name: string; value: string };

  /** One row for each task that the archive knows of. */
  tasks: {
    seq: Generated<number>;
    id: string;
    /** When Redis was read for this row, in microseconds. A write with an older fence is ignored. */
    fence: number;
    /**
     * `archive`: the row has the whole task. `redis`: Redis has it, and the row is only for search. `erased`: the row
     * only keeps a late archiver from writing the task again.
     */
    tier: "archive" | "redis" | "erased";
    /** The fence of the latest write that replaced a whole task. */
    replaced_at: number | null;
    /** For an erased task, when it was erased. */
    finished_at: number | null;
    /** Set if the task's agent has a retention of its own. For an erased task, when the row itself is removed. */
    expires_at: number | null;
  };

  /** A task's record and the pages of its long lists, compressed. `first` is the index of a page's first entry. */
  segments: { task: number; list: string; first: number; data: Bytes };

  /** The entries that archived tasks would have in Redis's indexes. */
  index_entries: { name: string; band: number; time: number; id: string; task: number };

  /** How many entries each band of an index has, so that a total costs one row. */
  index_counts: { name: string; band: number; count: number };

  /** The audit trail's sealed batches. `time` and `serial` make up the id that a batch had in Redis. */
  audit_batches: { chain: number; time: number; serial: number; last: number; data: Bytes };

  /** The values of conversations. `name` is a digest of the key. */
  context_values: { context: string; name: string; fence: number; data: Bytes };
}
