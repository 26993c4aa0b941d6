import { groupBy } from "../figures.ts";
import { type Case, deedsOf, faultsBetween } from "./evidence.ts";

/** How long after a fault a process may still be out of touch with Redis. */
const AFTERMATH_MS = 10_000;

/**
 * A step is finished once an executor has its result. A worker that was cut off between one step's commit and the next
 * step's start cannot know of that, and starts that one step. It gets no further, and its result is never used.
 */
export function* judgeSteps({ deeds, faults }: Case): Iterable<string> {
  const begins = deedsOf(deeds, "begin");
  const results = groupBy(deedsOf(deeds, "get"), ({ step }) => String(step));
  const executions = groupBy(begins, ({ step }) => String(step));
  if (new Set(begins.map(({ key }) => key)).size < executions.size) yield "Two steps have one idempotency key.";

  for (const [step, begun] of executions) {
    const keys = new Set(begun.map(({ key }) => key));
    if (keys.size > 1) yield `Step ${step} ran with several idempotency keys: ${[...keys].join(", ")}.`;
    const [first, ...later] = results.get(step) ?? [];
    if (!first) continue;
    if (later.some(({ execution }) => execution !== first.execution)) yield `Step ${step} has had two results.`;

    for (const again of begun.filter(({ at }) => at > first.at)) {
      const wasCutOff = again.run !== first.run && faultsBetween(faults, first.at - AFTERMATH_MS, again.at).length > 0;
      const wentOn = deeds.some(({ run, at, did }) => run === again.run && at > again.at && did === "get");
      if (!wasCutOff || wentOn) yield `Run ${again.run} began step ${step}, whose result run ${first.run} had got.`;
    }
  }
}
