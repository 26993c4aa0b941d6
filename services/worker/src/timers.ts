import { fireTimers, nextTimer } from "@longhaul/lifecycle";
import type { Chore } from "./chores.ts";

/** Ends sleeps, timed-out waits and overdue tasks. It needs no slot and no agent code, so any worker does it. */
export const fireDueTimers: Chore = async ({ store, actor }, record) => {
  const result = await store.update(record, { actor, operation: "timer" }, fireTimers);
  return nextTimer(result.outcome === "applied" ? result.version.head : record.head);
};
