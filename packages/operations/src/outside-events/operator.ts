import { A2AError, eventKeySchema, eventTypeSchema, idSchema, jsonSchema } from "@longhaul/protocol";
import { ANY_MISFIT, EVENT_LISTS, type EventLog, type KeptEvent, type Mark, type Store } from "@longhaul/store";
import { timeOfPosition, topicOf } from "@longhaul/task";
import { z } from "zod";
import { requireRole } from "../auth/permissions.ts";
import { isoTime } from "../iso-time.ts";
import { operatorOperation } from "../operation.ts";
import { keyword } from "../operators/queries/query-values.ts";
import { pageFields, readPageToken, writePageToken } from "../tasks/page-token.ts";

/** Of each kind, for one event. */
const MOST_TASKS = 100;

const filterFields = {
  type: eventTypeSchema.optional(),
  key: eventKeySchema.optional(),
  tenant: idSchema.optional().describe("Default: your own."),
};

// Strict, since a misspelt filter must neither list nor delete everything.
const querySchema = z.strictObject({
  ...filterFields,
  only: keyword(["mismatched"]).optional().describe("Only the events that a task or a skill could not use."),
  ...pageFields,
});

const tasksSchema = z.object({ count: z.int(), taskIds: z.array(z.string()).describe(`The first ${MOST_TASKS}.`) });

const eventSchema = z.object({
  id: z.string(),
  type: z.string(),
  key: z.string().optional(),
  source: z.string().optional().describe("A CloudEvent's."),
  data: jsonSchema,
  time: z.iso.datetime().describe("When it was stored."),
  sender: z.string().describe("The subject of whoever sent it, or of the owner of the task that emitted it."),
  emittedBy: z.string().optional().describe("The task that emitted it."),
  state: z
    .enum(["pending", "held", "dispatched"])
    .describe(
      "`pending` until a worker has taken it, and `held` while a debounce or a batch has yet to start its task.",
    ),
  woke: tasksSchema.describe("The tasks whose wait it has closed so far."),
  started: tasksSchema,
  mismatches: z
    .array(
      z.object({
        agent: z.string().optional(),
        skill: z.string().optional(),
        taskId: z.string().optional().describe("With `wait`, for a task that waited."),
        wait: z.string().optional(),
        problem: z.string(),
      }),
    )
    .describe(`The first ${MOST_TASKS} tasks and skills that could not use it.`),
});

const listSchema = z.object({
  events: z.array(eventSchema),
  nextPageToken: z.string().describe("Empty on the last page."),
});
export type OutsideEventList = z.output<typeof listSchema>;

export const OUTSIDE_EVENT_OPERATIONS = {
  "operator.listEvents": operatorOperation({
    method: "GET",
    path: "/admin/events",
    summary: "List a tenant's outside events, newest first",
    description:
      "With the tasks that each woke or started. With `only` and another filter, a page can be short and not the last.",
    permission: { role: "viewer" },
    input: querySchema,
    output: listSchema,
    handle({ store }, { caller }, { tenant = caller.tenant, ...query }): Promise<OutsideEventList> {
      requireRole(caller, "viewer", "This list", tenant);
      return listEvents(store, tenant, query);
    },
  }),
  "operator.deleteEvents": operatorOperation({
    method: "DELETE",
    path: "/admin/events",
    summary: "Delete a tenant's outside events of a type, a key or both",
    description: "A task keeps its own copy of an event that it has read or was started by.",
    permission: { role: "admin" },
    input: z.strictObject(filterFields),
    output: z.object({ deleted: z.int() }),
    async handle({ store }, { caller }, { tenant = caller.tenant, ...filter }): Promise<{ deleted: number }> {
      requireRole(caller, "admin", "Deleting this tenant's events", tenant);
      if (filter.type === undefined && filter.key === undefined) {
        throw new A2AError("INVALID_PARAMS", "Say which events to delete: give a type, a key or both.");
      }
      return { deleted: await store.outsideEvents.erase(tenant, listOf(tenant, filter)) };
    },
  }),
};

function listOf(tenant: string, { type, key }: { type?: string; key?: string }): string {
  if (type === undefined) return key === undefined ? EVENT_LISTS.all : EVENT_LISTS.ofKey(key);
  return key === undefined ? EVENT_LISTS.ofType(type) : EVENT_LISTS.ofTopic(topicOf(tenant, { type, key }));
}

async function listEvents(
  store: Store,
  tenant: string,
  query: z.output<typeof querySchema>,
): Promise<OutsideEventList> {
  const { type, key, only, pageSize, pageToken } = query;
  const log = store.outsideEvents.of(tenant);
  const before = pageToken ? readPageToken(pageToken, z.object({ before: z.int().min(0) })).before : undefined;
  const found = await log.newest(only ? EVENT_LISTS.marked(ANY_MISFIT) : listOf(tenant, query), pageSize + 1, before);
  const page = found.slice(0, pageSize);
  const events = (await log.readAll(page)).filter(
    (event) => event.type === (type ?? event.type) && event.key === (key ?? event.key),
  );
  return {
    events: await Promise.all(events.map((event) => viewEvent(log, event))),
    nextPageToken: found.length > pageSize ? writePageToken({ before: page.at(-1) }) : "",
  };
}

async function viewEvent(log: EventLog, event: KeptEvent): Promise<z.output<typeof eventSchema>> {
  const { position, id, type, key, source, data, sender, emittedBy } = event;
  const marks = (kind: Mark["kind"]): Promise<Mark[]> => log.marks(position, { kind, count: MOST_TASKS });
  const tasks = async (kind: Mark["kind"]): Promise<z.output<typeof tasksSchema>> => {
    const taskIds = (await marks(kind)).map(({ of }) => of);
    return { count: taskIds.length < MOST_TASKS ? taskIds.length : await log.countMarks(position, kind), taskIds };
  };
  const [unfinished, woke, started, mismatches] = await Promise.all([
    log.unfinishedWork(position),
    tasks("woke"),
    tasks("started"),
    marks("misfit").then((found) => log.misfits(position, found)),
  ]);
  const time = isoTime(timeOfPosition(position));
  return {
    id,
    type,
    key,
    source,
    data,
    time,
    sender,
    emittedBy,
    state: unfinished ?? "dispatched",
    woke,
    started,
    mismatches,
  };
}
