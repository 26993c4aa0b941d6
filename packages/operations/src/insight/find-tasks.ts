import type { Identity } from "@longhaul/auth";
import { type Head, STATES } from "@longhaul/lifecycle";
import { idSchema } from "@longhaul/protocol";
import type { CatalogScope, ListPosition, Store, TaskPage } from "@longhaul/store";
import { z } from "zod";
import { readPageToken, writePageToken } from "../page-token.ts";
import { pageQuerySchema, positionSchema, scopeOf } from "./scope.ts";
import { type Summaries, taskSummarySchema } from "./summary.ts";

/** Where an index cannot serve every filter, a request looks at this many tasks and then gives what it has. */
const MAX_EXAMINED = 2000;
/** It also stops after this long, since a search reads first messages, which can be large. */
const MAX_EXAMINING_MS = 2000;
const BATCH = 100;
/** Lists show this much of an id. */
const SHORTEST_ID = 8;

const moment = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], "expected a time such as 2030-01-31T09:00:00Z, or a date")
  .transform(Date.parse);

export const taskQuerySchema = pageQuerySchema.extend({
  state: z
    .string()
    .transform((list) => [...new Set(list.split(",").map((state) => state.trim()))])
    .pipe(z.array(z.enum(STATES)))
    .optional()
    .describe(`One or more of these, with commas: ${STATES.join(", ")}.`),
  subject: idSchema.optional().describe("Who sent the task, in `tenant` or else in your own tenant."),
  since: moment.optional().describe("Sent at this time or later."),
  until: moment.optional().describe("Sent before this time."),
  q: z
    .string()
    .trim()
    .pipe(idSchema)
    .optional()
    .describe("A task id, context id or subject. Failing those, the start of an id, or text in a preview."),
});
export type TaskQuery = z.output<typeof taskQuerySchema>;

export const taskListSchema = z.object({
  tasks: z.array(taskSummarySchema),
  total: z.int().optional().describe("How many match. Absent with `subject` or `q`."),
  nextPageToken: z.string().describe("Empty on the last page. A page can be short, and still not the last."),
});
export type TaskList = z.output<typeof taskListSchema>;

/** An index that holds every match, and perhaps more. A position is a page token. */
type Source = (size: number, after: string | undefined) => Promise<Candidates>;

interface Candidates {
  found: { id: string; position: string }[];
  hasMore: boolean;
  total?: number;
}

export async function findTasks(
  store: Store,
  summaries: Summaries,
  caller: Identity,
  query: TaskQuery,
): Promise<TaskList> {
  const scope = await scopeOf(store, caller, query);
  const source = await chooseSource(store, scope, caller, query);
  const heads: Head[] = [];
  let position = query.pageToken || undefined;
  let total: number | undefined;
  let hasMore = true;
  const deadline = performance.now() + MAX_EXAMINING_MS;
  const mayGoOn = (examined: number): boolean => examined < MAX_EXAMINED && performance.now() < deadline;

  for (let examined = 0; hasMore && heads.length < query.pageSize && mayGoOn(examined); ) {
    const batch = await source(examined === 0 ? query.pageSize : BATCH, position);
    const read = await Promise.all(
      (await store.tasks.heads(batch.found.map(({ id }) => id))).map(async (head) =>
        head && passesFilters(head, scope, query) && (await isSought(head, summaries, query.q)) ? head : undefined,
      ),
    );
    ({ hasMore, total } = batch);
    examined += batch.found.length;
    for (const [index, candidate] of batch.found.entries()) {
      if (heads.length === query.pageSize) {
        hasMore = true;
        break;
      }
      const head = read[index];
      if (head) heads.push(head);
      position = candidate.position;
    }
  }
  const tasks = await Promise.all(heads.map((head) => summaries.of(head)));
  const isCounted = query.q === undefined && query.subject === undefined;
  return { tasks, total: isCounted ? total : undefined, nextPageToken: hasMore ? (position ?? "") : "" };
}

/** Every filter is checked on the head, which is newer than any index. */
function passesFilters(head: Head, { tenant, agents }: CatalogScope, query: TaskQuery): boolean {
  const { state, subject, since = 0, until = Infinity } = query;
  const { owner, createdAt } = head;
  return (
    owner.tenant === (tenant ?? owner.tenant) &&
    owner.subject === (subject ?? owner.subject) &&
    agents.includes(head.agent) &&
    (state?.includes(head.state) ?? true) &&
    createdAt >= since &&
    createdAt < until
  );
}

async function isSought({ id, contextId, owner }: Head, summaries: Summaries, q: string | undefined): Promise<boolean> {
  if (q === undefined || q === contextId || q === owner.subject) return true;
  const sought = q.toLowerCase().replace(/\s+/g, " ");
  if (sought.length >= SHORTEST_ID && id.startsWith(sought)) return true;
  return (await summaries.preview(id)).toLowerCase().includes(sought);
}

async function chooseSource(store: Store, scope: CatalogScope, caller: Identity, query: TaskQuery): Promise<Source> {
  const { q, state: states, since, until } = query;
  if (q !== undefined) {
    const [head] = await store.tasks.heads([q.toLowerCase()]);
    if (head && head.owner.tenant === (scope.tenant ?? head.owner.tenant)) {
      return async () => ({ found: [{ id: head.id, position: "" }], hasMore: false });
    }
    const context = { contextId: q, tenant: scope.tenant };
    if ((await store.catalog.inContext(context, 1)).length > 0) return inContext(store, context);
  }
  const subject = query.subject ?? q;
  const owner = subject === undefined ? undefined : { tenant: scope.tenant ?? caller.tenant, subject };
  if (owner && (query.subject !== undefined || (await store.catalog.listOwned(owner, { size: 1 })).total > 0)) {
    return byTime((size, after) => store.catalog.listOwned(owner, { since, until, size, after }));
  }
  return byTime((size, after) => store.catalog.list(scope, states ?? STATES, { since, until, size, after }));
}

function byTime(read: (size: number, after: ListPosition | undefined) => Promise<TaskPage>): Source {
  return async (size, after) => {
    const { tasks, ...page } = await read(size, after ? readPageToken(after, positionSchema) : undefined);
    return { ...page, found: tasks.map((task) => ({ id: task.id, position: writePageToken(task) })) };
  };
}

const contextPositionSchema = z.object({ position: z.string() });

function inContext({ catalog }: Store, context: { contextId: string; tenant: string | undefined }): Source {
  return async (size, after) => {
    const from = after && readPageToken(after, contextPositionSchema).position;
    const found = await catalog.inContext(context, size + 1, from);
    return {
      found: found.slice(0, size).map(({ id, position }) => ({ id, position: writePageToken({ position }) })),
      hasMore: found.length > size,
    };
  };
}
