import type { StepList } from "@longhaul/operations";
import { EXIT } from "../outcome.ts";
import { oneLine, printJson, printLines, printNote, styled } from "../terminal.ts";
import { taskPath } from "./gateway.ts";
import { type ListFlags, readRows } from "./pages.ts";

function describeUsage(usage: StepList["usage"]): string {
  const ofModels = usage.map(({ model, amounts }) => {
    const kinds = Object.entries(amounts).map(([kind, amount]) => `${amount} ${kind}`);
    return kinds.join(", ") + (model === undefined ? "" : ` (${model})`);
  });
  return ofModels.join("; ");
}

function describeStep({
  name,
  outcome,
  attempts,
  result,
  resultIsCut,
  resultBytes,
}: StepList["steps"][number]): string[] {
  const details = attempts.map((attempt) => {
    const said = attempt.error === undefined ? "" : `: ${attempt.error}`;
    const used = attempt.usage.length > 0 ? `, used ${describeUsage(attempt.usage)}` : "";
    return `attempt ${attempt.number} ${attempt.outcome}${said}${used}`;
  });
  if (result !== undefined)
    details.push(`result${resultIsCut ? ` (cut from ${resultBytes} bytes)` : ""}: ${JSON.stringify(result)}`);
  return [`${styled("bold", oneLine(name))}  ${outcome}`, ...details.map((line) => `  ${oneLine(line)}`)];
}

export async function listSteps(taskId: string, flags: ListFlags & { maxResultBytes?: string }): Promise<number> {
  let task: Pick<StepList, "usage" | "childUsage" | "showsResults"> = { usage: [], showsResults: true };
  const filter = { maxResultBytes: flags.maxResultBytes };
  const steps = await readRows(`${taskPath(taskId)}/steps`, flags, filter, (page: StepList) => {
    task = page;
    return page.steps;
  });
  const { usage, childUsage, showsResults } = task;
  const totals = [
    ...(usage.length > 0 ? [`The task used ${describeUsage(usage)}`] : []),
    ...(childUsage ? [`Its children used ${describeUsage([{ amounts: childUsage }])}`] : []),
  ];
  if (flags.json) printJson({ steps, usage, childUsage });
  else printLines([...steps.flatMap(describeStep), ...totals.map(oneLine)]);
  if (steps.length === 0) printNote("No step has ended.");
  else if (!showsResults) printNote("Results are left out, since only the role operator may read them.");
  return EXIT.done;
}
