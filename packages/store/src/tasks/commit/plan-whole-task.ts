import type { ArchivedRecord } from "../../archive/stored-task.ts";
import type { ValueCodec } from "../../codec/value-codec.ts";
import type { Keys } from "../../redis/keys.ts";
import { isConfigField } from "../../webhooks/layout.ts";
import { OPEN_WORK } from "../heads.ts";
import { CommitPlan } from "./commit-plan.ts";

/** All of a task but its lists, its revision and its index entries. */
export type WholeTask = Pick<ArchivedRecord, "head" | "status" | "commits" | "webhooks">;

/** Starts the commit that puts a task into Redis atomically, in place of the marker that it may have left there. */
export function planWholeTask(keys: Keys, codec: ValueCodec, task: WholeTask): CommitPlan {
  const { head, status, commits, webhooks } = task;
  const { id } = head;
  const plan = new CommitPlan(keys.task(id, "commits"), keys.due(keys.partitionOf(id)));
  plan.command("SET", keys.task(id, "head"), codec.encode(head));
  plan.command("SET", keys.task(id, "status"), codec.encode(status));
  plan.command("PERSIST", keys.task(id, "commits"));
  for (const [field, text] of Object.entries(commits))
    plan.command("HSET", keys.task(id, "commits"), field, field === OPEN_WORK ? codec.encodeText(text) : text);
  for (const [field, text] of Object.entries(webhooks)) {
    plan.command("HSET", keys.task(id, "webhooks"), field, isConfigField(field) ? codec.encodeText(text) : text);
  }
  if (!head.cleanupOf) plan.command("RPUSH", keys.context(head, "turns"), id);
  return plan;
}

/** A long list is built under another name, a page at a time, and takes its own name in the commit. */
export function planDraftedList(plan: CommitPlan, draft: string, list: string): void {
  plan.command("RENAME", draft, plan.name(list));
  plan.command("PERSIST", list);
}
