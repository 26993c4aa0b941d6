import { expectedArtifacts } from "../agent/plan.ts";
import { type Case, deedsOf } from "./evidence.ts";

/** A second task would have been named to the caller, or would have run. A second use of an answer shows in the result. */
export function* judgeRetries({ seen: { taskIds, plan, task }, deeds }: Case): Iterable<string> {
  const ids = new Set([...taskIds, ...deedsOf(deeds, "start").map(({ taskId }) => taskId)]);
  if (ids.size > 1) yield `One request made several tasks: ${[...ids].join(", ")}.`;

  const [result, expected] = [task?.artifacts?.result, expectedArtifacts(plan).result];
  if (task?.state === "COMPLETED" && result !== expected) yield `It was answered ${result}, and sent ${expected}.`;
}
