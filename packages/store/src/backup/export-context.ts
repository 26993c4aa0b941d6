import type { Head } from "@longhaul/task";
import { indexName } from "../archive/entries.ts";
import { reach } from "../redis/connection.ts";
import type { ContextRef } from "../redis/keys.ts";
import { scanHash } from "../redis/scans.ts";
import { toBuffer } from "../sql/database.ts";
import type { BackupParts } from "./parts.ts";
import type { Line } from "./records.ts";

const TURNS_AT_ONCE = 5000;
/** Each can be 16 MiB. */
const VALUES_AT_ONCE = 10;

/** The ids of each context's tasks in both tiers, in the order in which they were sent. Give it a page of contexts. */
export async function turnsOf(parts: BackupParts, contexts: ContextRef[]): Promise<string[][]> {
  const { keys, tiers, tasks } = parts;
  const inRedis = (): Promise<string[][]> => Promise.all(contexts.map((context) => turnsInRedis(parts, context)));
  const before = await inRedis();
  if (!tiers.hasDatabase || contexts.length === 0) return before;

  const names = contexts.map((context) => indexName(keys, keys.context(context, "turns")));
  const rows = await tiers.read((sql) =>
    sql.selectFrom("index_entries").select(["name", "id", "time"]).where("name", "in", names).orderBy("task").execute(),
  );
  const archived = new Map(names.map((name): [string, { id: string; time: number }[]] => [name, []]));
  for (const row of rows) archived.get(row.name)?.push(row);
  // A task that has just been restored was in neither of those readings.
  const after = await inRedis();

  const ordered = names.map(async (name, index) => {
    const heads = await tasks.heads([...new Set([...(before[index] ?? []), ...(after[index] ?? [])])]);
    const live = heads.flatMap((head) => (head ? { id: head.id, time: head.createdAt } : []));
    const turns = [...(archived.get(name) ?? []), ...live].sort((a, b) => a.time - b.time);
    return [...new Set(turns.map(({ id }) => id))];
  });
  return Promise.all(ordered);
}

async function turnsInRedis({ redis, keys }: BackupParts, context: ContextRef): Promise<string[]> {
  const ids: string[] = [];
  for (;;) {
    const page = await reach(redis.lrange(keys.context(context, "turns"), ids.length, ids.length + TURNS_AT_ONCE - 1));
    ids.push(...page);
    if (page.length < TURNS_AT_ONCE) return ids;
  }
}

/** Reads Redis first, since its values hide the archive's, and a value is archived before it leaves Redis. */
export async function* exportValues(parts: BackupParts, heads: Head[]): AsyncGenerator<Line> {
  const { redis, keys, codec, tiers } = parts;
  const contexts = heads.map(({ owner, agent, contextId }) => {
    const context = { owner, agent, contextId };
    return { context, hash: keys.context(context, "state"), fields: new Set<string>() };
  });
  const hasValues = await Promise.all(contexts.map(({ hash }) => reach(redis.exists(hash))));
  for (const { context, hash, fields } of contexts.filter((_, index) => hasValues[index])) {
    for await (const page of scanHash(redis, hash, '"*', VALUES_AT_ONCE)) {
      for (const [key, stored] of page) {
        if (fields.has(key)) continue;
        fields.add(key);
        if (stored !== "") yield { type: "context-value", context, key, value: codec.decodeText(stored) };
      }
    }
  }
  if (!tiers.hasDatabase || contexts.length === 0) return;

  const byName = new Map(contexts.map((each) => [indexName(keys, each.hash), each]));
  const withValues = await tiers.read((sql) =>
    sql
      .selectFrom("context_values")
      .select("context")
      .distinct()
      .where("context", "in", [...byName.keys()])
      .execute(),
  );
  const names = new Set(withValues.map(({ context }) => context));
  for (const [name, { context, fields }] of byName) {
    if (!names.has(name)) continue;
    for await (const [key, value] of archivedValues(parts, name)) {
      if (value !== undefined && !fields.has(key)) yield { type: "context-value", context, key, value };
    }
  }
}

async function* archivedValues(
  { tiers, codec }: BackupParts,
  context: string,
): AsyncGenerator<[key: string, value?: string]> {
  for (let after: string | undefined = ""; after !== undefined; ) {
    const from: string = after;
    const rows = await tiers.read((sql) =>
      sql
        .selectFrom("context_values")
        .select(["name", "data"])
        .where("context", "=", context)
        .where("name", ">", from)
        .orderBy("name")
        .limit(VALUES_AT_ONCE)
        .execute(),
    );
    for (const { data } of rows) yield JSON.parse(codec.unpack(toBuffer(data)));
    after = rows[VALUES_AT_ONCE - 1]?.name;
  }
}
