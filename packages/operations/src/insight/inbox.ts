import type { Identity } from "@longhaul/auth";
import { AUDIENCES, awaitedPerson, type Store } from "@longhaul/store";
import { z } from "zod";
import { readPageToken, writePageToken } from "../page-token.ts";
import { viewWait, waitSchema } from "../task-details.ts";
import { pageQuerySchema, positionSchema, scopeOf } from "./scope.ts";
import { type Summaries, taskSummarySchema } from "./summary.ts";

const MAX_WAITS_SHOWN = 20;

export const inboxQuerySchema = pageQuerySchema.extend({
  for: z.enum(AUDIENCES).optional().describe("Only what waits for an operator, or only what waits for its caller."),
});
export type InboxQuery = z.output<typeof inboxQuerySchema>;

export const inboxSchema = z.object({
  items: z.array(
    z.object({
      for: z.enum(AUDIENCES).describe("A task that waits for both counts as the operator's."),
      since: z.iso.datetime(),
      waits: z.array(waitSchema).describe(`Its approvals and then its questions, ${MAX_WAITS_SHOWN} at most.`),
      task: taskSummarySchema,
    }),
  ),
  total: z.int(),
  nextPageToken: z.string().describe("Empty on the last page."),
});
export type Inbox = z.output<typeof inboxSchema>;

/** The tasks that wait for a person, the longest wait first. */
export async function readInbox(
  store: Store,
  summaries: Summaries,
  caller: Identity,
  query: InboxQuery,
  rootUrl: string | undefined,
): Promise<Inbox> {
  const after = query.pageToken ? readPageToken(query.pageToken, positionSchema) : undefined;
  const page = await store.catalog.inbox(await scopeOf(store, caller, query), query.for, query.pageSize, after);
  const heads = await store.tasks.heads(page.tasks.map(({ id }) => id));
  const items = heads.map(async (head): Promise<Inbox["items"]> => {
    // A task can have moved on since the index was read.
    const awaited = head && awaitedPerson(head);
    if (!awaited || awaited.who !== (query.for ?? awaited.who)) return [];
    const waits = [
      ...head.waits.filter(({ kind }) => kind === "approval"),
      ...head.waits.filter(({ kind }) => kind === "question" || kind === "auth"),
    ];
    return [
      {
        for: awaited.who,
        since: new Date(awaited.since).toISOString(),
        waits: await store.blobs.links.insert(head.id, waits.slice(0, MAX_WAITS_SHOWN).map(viewWait), rootUrl),
        task: await summaries.of(head),
      },
    ];
  });
  const last = page.hasMore ? page.tasks.at(-1) : undefined;
  return {
    items: (await Promise.all(items)).flat(),
    total: page.total,
    nextPageToken: last ? writePageToken(last) : "",
  };
}
