import type { Tiers } from "../archive/tiers.ts";
import type { ValueCodec } from "../codec/value-codec.ts";
import { toBuffer, type Writing } from "../sql/database.ts";
import type { PayloadPage } from "./payloads.ts";

const SEGMENTS_AT_ONCE = 200;
/** Each can be 16 MiB. */
const VALUES_AT_ONCE = 10;

interface DatabaseParts {
  tiers: Tiers;
  codec: ValueCodec;
}

interface Row {
  data: Buffer | ArrayBuffer;
}

/** Every payload in the database, in the order of each table's key. */
export async function* databasePayloads(parts: DatabaseParts): AsyncGenerator<PayloadPage> {
  if (!parts.tiers.hasDatabase) return;
  yield* segments(parts);
  yield* values(parts);
}

async function* segments(parts: DatabaseParts): AsyncGenerator<PayloadPage> {
  for (let after = { task: -1, list: "", first: 0 }; ; ) {
    const rows = await parts.tiers.read((sql) =>
      sql
        .selectFrom("segments")
        .selectAll()
        .where((is) => is(is.refTuple("task", "list", "first"), ">", is.tuple(after.task, after.list, after.first)))
        .orderBy("task")
        .orderBy("list")
        .orderBy("first")
        .limit(SEGMENTS_AT_ONCE)
        .execute(),
    );
    const last = rows.at(-1);
    if (!last) return;
    after = last;
    yield pageOf(parts, rows, (sql, { task, list, first, data }, fresh) =>
      sql
        .updateTable("segments")
        .set({ data: fresh })
        .where((is) => is.and({ task, list, first, data: toBuffer(data) }))
        .execute(),
    );
  }
}

async function* values(parts: DatabaseParts): AsyncGenerator<PayloadPage> {
  for (let after = { context: "", name: "" }; ; ) {
    const rows = await parts.tiers.read((sql) =>
      sql
        .selectFrom("context_values")
        .selectAll()
        .where((is) => is(is.refTuple("context", "name"), ">", is.tuple(after.context, after.name)))
        .orderBy("context")
        .orderBy("name")
        .limit(VALUES_AT_ONCE)
        .execute(),
    );
    const last = rows.at(-1);
    if (!last) return;
    after = last;
    yield pageOf(parts, rows, (sql, { context, name, data }, fresh) =>
      sql
        .updateTable("context_values")
        .set({ data: fresh })
        .where((is) => is.and({ context, name, data: toBuffer(data) }))
        .execute(),
    );
  }
}

function pageOf<Stored extends Row>(
  { tiers, codec }: DatabaseParts,
  rows: Stored[],
  replace: (sql: Writing, row: Stored, fresh: Buffer) => Promise<unknown>,
): PayloadPage {
  return {
    keyIds: rows.map(({ data }) => codec.keyIdOf(toBuffer(data))),
    async rewrite(indexes): Promise<void> {
      // Before the transaction, which keeps every other writer waiting.
      const changes = rows.flatMap((row, index) =>
        indexes.includes(index) ? { row, fresh: codec.repack(toBuffer(row.data)) } : [],
      );
      await tiers.write(async (sql) => {
        for (const { row, fresh } of changes) await replace(sql, row, fresh);
      });
    },
  };
}
