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
const BATCH = 200;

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
  q: z.string().trim().pipe(idSchema).optional().describe("A whole task id, context id or subject."),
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

  for (let examined = 0; hasMore && heads.length < query.pageSize && examined < MAX_EXAMINED; ) {
    const batch = await source(examined === 0 ? query.pageSize : BATCH, position);
    const read = await store.tasks.heads(batch.found.map(({ id }) => id));
    ({ hasMore, total } = batch);
    examined += batch.found.length;
    for (const [index, candidate] of batch.found.entries()) {
      if (heads.length === query.pageSize) {
        hasMore = true;
        break;
      }
      const head = read[index];
      if (head && matches(head, scope, query)) heads.push(head);
      position = candidate.position;
    }
  }
  const tasks = await Promise.all(heads.map((head) => summaries.of(head)));
  return { tasks, total, nextPageToken: hasMore ? (position ?? "") : "" };
}

/** Every filter is checked on the head, which is newer than any index. */
function matches(head: Head, { tenant, agents }: CatalogScope, query: TaskQuery): boolean {
  const { state, subject, since = 0, until = Infinity, q } = query;
  const { owner, createdAt } = head;
  return (
    owner.tenant === (tenant ?? owner.tenant) &&
    owner.subject === (subject ?? owner.subject) &&
    agents.includes(head.agent) &&
    (state?.includes(head.state) ?? true) &&
    createdAt >= since &&
    createdAt < until &&
    (q === undefined || q.toLowerCase() === head.id || q === head.contextId || q === owner.subject)
  );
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
  if (subject === undefined) {
    return byTime((size, after) => store.catalog.list(scope, states ?? STATES, { since, until, size, after }));
  }
  const owner = { tenant: scope.tenant ?? caller.tenant, subject };
  return byTime(async (size, after) => ({
    ...(await store.catalog.listOwned(owner, { since, until, size, after })),
    total: undefined,
  }));
}

function byTime(
  read: (size: number, after: ListPosition | undefined) => Promise<Omit<TaskPage, "total"> & { total?: number }>,
): Source {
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
