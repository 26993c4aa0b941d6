import { approvalOf } from "../agent/plan.ts";
import { type Case, deedsOf } from "./evidence.ts";

/** Each decision's note quotes the prompt that its operator saw. */
export function* judgeApprovals({ deeds }: Case): Iterable<string> {
  const wrong = deedsOf(deeds, "approved").find(({ prompt, note }) => note !== approvalOf(prompt));
  if (wrong) yield `Run ${wrong.run} asked "${wrong.prompt}", and went on with the decision "${wrong.note}".`;
}
