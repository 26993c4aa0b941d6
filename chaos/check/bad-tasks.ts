import { isBad } from "../agent/plan.ts";
import { type Case, deedsOf, endOf, faultsBetween } from "./evidence.ts";
import { CRASHES_BEFORE_FAILING } from "./stored.ts";

/** A bad task fails, and none that is under way at the same time does. */
export function* judgeBadTasks({ seen, deeds, faults }: Case): Iterable<string> {
  const end = endOf(seen);
  if (isBad(seen.plan)) {
    if (end?.state !== "FAILED") yield `It harmed its worker, and ${end ? `ended as ${end.state}` : "never ended"}.`;
    return;
  }
  if (end?.state !== "FAILED") return;
  if (end.code === "worker_crashed" && deedsOf(deeds, "start").length >= CRASHES_BEFORE_FAILING) return;
  const beside = faultsBetween(faults, seen.sentAt, seen.endedAt ?? Infinity).find(({ task }) => task);
  if (beside) yield `It failed with ${end.code}, beside a ${beside.kind}.`;
}
