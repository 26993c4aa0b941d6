import { groupBy } from "../figures.ts";
import { type Case, deedsOf } from "./evidence.ts";

const HEARD_WITHIN_MS = 1000;

export function* judgeCancel({ seen: { cancel, task }, deeds }: Case): Iterable<string> {
  const answeredAt = cancel?.answeredAt;
  if (!cancel || answeredAt === undefined) return;
  if (cancel.state !== "CANCELED") yield `A cancel succeeded, and gave the task as ${cancel.state}.`;
  if (task && task.state !== "CANCELED") yield `A cancel succeeded, and the task is ${task.state}.`;

  // A run may start one step before it next writes. To start a second, it must have got a write through.
  const late = deedsOf(deeds, "begin").filter(({ at }) => at > answeredAt);
  for (const [run, begun] of groupBy(late, (deed) => deed.run)) {
    if (begun.length > 1) yield `Run ${run} began ${begun.length} steps after the cancel.`;
  }

  if (!cancel.whileCalm) return;
  const heardAfter = (deedsOf(deeds, "stop").at(-1)?.at ?? Infinity) - answeredAt;
  if (heardAfter > HEARD_WITHIN_MS)
    yield `With no fault, its code heard of the cancel after ${heardAfter.toFixed(0)} ms.`;
}
