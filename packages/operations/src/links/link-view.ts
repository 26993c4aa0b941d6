import { textOf } from "@longhaul/agent";
import { jsonObjectSchema } from "@longhaul/protocol";
import type { TaskRecord, Tasks } from "@longhaul/store";
import { type DecisionLink, type Head, type JournalEntry, type Wait, waitKey } from "@longhaul/task";
import { z } from "zod";
import { isoTime } from "../iso-time.ts";

const ENTRIES_A_READ = 200;

export const openLinkSchema = z.object({
  state: z.literal("open"),
  kind: z.enum(["approval", "question"]),
  agent: z.string(),
  person: z.string().describe("Who the link is for."),
  prompt: z.string(),
  schema: jsonObjectSchema.optional().describe("What `data` must fit."),
  expiresAt: z.iso.datetime().optional(),
});
export type OpenLink = z.output<typeof openLinkSchema>;

export const closedLinkSchema = z.object({
  state: z
    .enum(["approved", "declined", "answered", "refused", "expired", "closed"])
    .describe("`refused`: the agent did not accept the data, and asks again. `closed`: the task stopped waiting."),
  by: z.string().optional().describe("Who decided or answered. Absent for the task's own caller."),
  note: z.string().optional(),
  problem: z.string().optional().describe("Why the data was refused."),
  at: z.iso.datetime().optional(),
});
export type ClosedLink = z.output<typeof closedLinkSchema>;

export function waitOf({ waits }: Head, link: DecisionLink): Wait | undefined {
  return waits.find(({ kind, name }) => (kind === "approval" || kind === "question") && waitKey(name) === link.wait);
}

export function viewOpen({ agent }: Head, wait: Wait, { person }: DecisionLink): OpenLink {
  const { kind, prompt = [], schema, expiresAt } = wait;
  return {
    state: "open",
    kind: kind === "approval" ? kind : "question",
    agent,
    person,
    prompt: textOf({ parts: prompt }),
    schema,
    expiresAt: isoTime(expiresAt),
  };
}

/** How the link's wait ended. The prompt is not in it, since a link gives no more once its wait has closed. */
export async function viewClosed(tasks: Tasks, record: TaskRecord, link: DecisionLink): Promise<ClosedLink> {
  if (waitOf(record.head, link)) return { state: "expired" };
  let problem: string | undefined;
  for (let end = record.journalLength; end > 0; end -= ENTRIES_A_READ) {
    for (const entry of (await tasks.journal(record.head.id, Math.max(0, end - ENTRIES_A_READ), end)).reverse()) {
      if ((entry.type !== "wait" && entry.type !== "parsed") || waitKey(entry.name) !== link.wait) continue;
      if (entry.type === "wait") return { ...viewResult(entry), ...(problem && { state: "refused", problem }) };
      problem = entry.problem;
    }
  }
  return { state: "closed" };
}

export function viewResult({ outcome, at: time }: Extract<JournalEntry, { type: "wait" }>): ClosedLink {
  const at = isoTime(time);
  if (outcome.type === "answer") return { state: "answered", by: outcome.by, at };
  if (outcome.type !== "decision") return { state: "expired", at };
  return { state: outcome.approved ? "approved" : "declined", by: outcome.by, note: outcome.note || undefined, at };
}
