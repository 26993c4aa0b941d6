import { signersOf } from "../agent/plan.ts";
import { type Case, deedsOf } from "./evidence.ts";

/**
 * A run that got a write through started while it owned the task. So of two such runs, the one that started first had
 * lost the task when the other started, and nothing of it may come after that.
 */
export function* judgeOwner({ seen, deeds }: Case): Iterable<string> {
  const startOf = new Map(deedsOf(deeds, "start").map(({ run, at }) => [run, at]));
  const started = (run: string): number => startOf.get(run) ?? Number.NaN;
  const recorded = new Set(deedsOf(deeds, "get").map(({ execution }) => execution));
  const results = deedsOf(deeds, "finish").filter(({ execution }) => recorded.has(execution));
  const writes = (seen.log ?? []).flatMap(({ id, update }) =>
    update?.append && update.artifactId === "output" ? signersOf(update.text).map((run) => ({ id, run })) : [],
  );

  for (const [index, { id, run }] of writes.entries()) {
    const before = writes[index - 1];
    if (before && started(run) < started(before.run)) {
      return yield `Run ${run} wrote event ${id}, after the later run ${before.run} had written event ${before.id}.`;
    }
  }
  for (const { run, step, at } of results) {
    const heir = [...writes, ...results].find((other) => started(run) < started(other.run) && started(other.run) < at);
    if (heir) return yield `Run ${run} finished step ${step} after run ${heir.run} took over, and its result stands.`;
  }
}
