import { STATES } from "@longhaul/task";
import type { Registry } from "../agents/registry.ts";
import type { Tiers } from "../archive/tiers.ts";
import { type Connection, reach } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import { inParts } from "../sql/database.ts";
import { idsByPage } from "../tasks/bands.ts";
import type { Catalog } from "../tasks/catalog/catalog.ts";
import type { Tasks } from "../tasks/tasks.ts";
import { type Label, passesFilter } from "./filter.ts";
import { readIndex } from "./index-reads.ts";
import type { Unindexed } from "./unindexed.ts";

const PAGE = 1000;
/** Far more than Redis holds. */
const NO_LIMIT = 1e9;

export interface LabelledParts {
  redis: Connection;
  keys: Keys;
  tiers: Tiers;
  registry: Registry;
  catalog: Catalog;
  tasks: Tasks;
  unindexed: Unindexed;
}

export interface LabelFilter {
  tenant: string;
  labels: Label[];
}

/**
 * The ids of all of a tenant's tasks that have these labels, each once, in pages. Unlike a search, it has no bound, checks
 * each match against the task's head, and includes the tasks whose deletion has begun.
 */
export async function* everyLabelled(parts: LabelledParts, filter: LabelFilter): AsyncGenerator<string[]> {
  if (filter.labels.length === 0) throw new Error("With no label, every task would match.");
  const { tiers, tasks } = parts;
  const found = new Set<string>();
  for await (const candidates of (tiers.isArchiving ? indexed : scanned)(parts, filter)) {
    for (const part of inParts(candidates, PAGE)) {
      const records = await Promise.all(part.filter((id) => !found.has(id)).map((id) => tasks.get(id)));
      const ids = records.flatMap((task) => (task && passesFilter(task.head, filter) ? task.head.id : []));
      for (const id of ids) found.add(id);
      if (ids.length > 0) yield ids;
    }
  }
}

async function* indexed({ tiers, unindexed }: LabelledParts, filter: LabelFilter): AsyncGenerator<string[]> {
  yield (await unindexed.list(NO_LIMIT)).ids;
  let until: number | undefined;
  do {
    yield await readIndex(tiers, async (index) => {
      const { positions, cutAt } = await index.find({ ...filter, until }, undefined, PAGE);
      const tasks = await index.tasksAt(positions);
      until = cutAt;
      return tasks.map(({ id }) => id);
    });
  } while (until !== undefined);
}

async function* scanned(parts: LabelledParts, { tenant }: LabelFilter): AsyncGenerator<string[]> {
  const { redis, keys, registry, catalog } = parts;
  for (const partition of keys.partitions) yield await reach(redis.zrange(keys.deleted(partition), 0, -1));
  const scope = { tenant, agents: (await registry.list()).map(({ name }) => name) };
  yield* idsByPage((after) => catalog.list(scope, STATES, { size: PAGE, after }));
}
