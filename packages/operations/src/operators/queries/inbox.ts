import { AUDIENCES, awaitedPerson, type Store } from "@longhaul/store";
import { isAnsweredByCaller } from "@longhaul/task";
import { z } from "zod";
import type { Identity } from "../../auth/identity.ts";
import { isoTime } from "../../iso-time.ts";
import { readWithinBudget } from "../../tasks/page-budget.ts";
import { readPageToken, writePageToken } from "../../tasks/page-token.ts";
import { viewWait, waitSchema } from "../task-details.ts";
import { keyword } from "./query-values.ts";
import { pageQuerySchema, positionSchema, scopeOf } from "./scope.ts";
import { type Summaries, taskSummarySchema } from "./summary.ts";

const MAX_WAITS_SHOWN = 20;

export const inboxQuerySchema = pageQuerySchema.extend({
  for: keyword(AUDIENCES).optional().describe("Only what waits for an operator, or only what waits for its caller."),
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
  total: z.int().describe("It counts the questions of called tasks on other pages, which no page lists."),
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
  let leftOut = 0;
  const { rows, last } = await readWithinBudget(
    page,
    ({ id }) => store.tasks.readableHeads([id]),
    ([head]) => {
      // A task can have moved on since the index was read.
      const awaited = head && awaitedPerson(head);
      const isListed = awaited && awaited.who === (query.for ?? awaited.who);
      // A child's caller is its parent, which answers or asks in its turn.
      if (isListed && !(awaited.who === "caller" && head.parent)) return { head, awaited };
      leftOut++;
      return undefined;
    },
  );
  const items = rows.map(async ({ head, awaited }): Promise<Inbox["items"][number]> => {
    const waits = [...head.waits.filter(({ kind }) => kind === "approval"), ...head.waits.filter(isAnsweredByCaller)];
    return {
      for: awaited.who,
      since: isoTime(awaited.since),
      waits: await store.files.links.insert(head.id, waits.slice(0, MAX_WAITS_SHOWN).map(viewWait), rootUrl),
      task: await summaries.of(head),
    };
  });
  return {
    items: await Promise.all(items),
    total: Math.max(rows.length, page.total - leftOut),
    nextPageToken: last ? writePageToken(last) : "",
  };
}
