import { isBad } from "../agent/plan.ts";
import { type Case, endOf, faultsBetween, framesOf } from "./evidence.ts";

/** A task fails if its worker is lost this many times in a row. */
export const CRASHES_BEFORE_FAILING = 8;

/** Every wait is answered, so every task must end, and in the way that its plan and its caller call for. */
export function* judgeStored({ seen, faults }: Case): Iterable<string> {
  const { taskIds, cancel, plan, sentAt, endedAt = Infinity } = seen;
  if (taskIds.length === 0) return yield "It was never accepted, though all faults were over.";
  const end = endOf(seen);
  if (!end) return yield `It never ended. It was last seen as ${framesOf(seen).findLast(({ state }) => state)?.state}.`;
  if (isBad(plan)) return;

  const isChild = plan.label.includes("/");
  const wasHounded = faultsBetween(faults, sentAt, endedAt).length >= CRASHES_BEFORE_FAILING;
  if (end.state === "CANCELED" && (cancel || isChild)) return;
  if (end.code === "worker_crashed" && wasHounded) return;
  if (end.state !== "COMPLETED") yield `It ended as ${end.state} (${end.code}), for which nobody had asked.`;
}
