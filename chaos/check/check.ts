import type { Entry } from "../agent/ledger.ts";
import type { Seen } from "../clients/seen.ts";
import type { FaultRecord } from "../faults/fault.ts";
import { groupBy } from "../figures.ts";
import { judgeApprovals } from "./approvals.ts";
import { judgeArchive } from "./archive.ts";
import { judgeBadTasks } from "./bad-tasks.ts";
import { judgeCancel } from "./cancel.ts";
import type { Case, Judge } from "./evidence.ts";
import { judgeHistory } from "./history.ts";
import { judgeOutput } from "./output.ts";
import { judgeOwner } from "./owner.ts";
import { judgePast } from "./past.ts";
import { judgeRetries } from "./retries.ts";
import { judgeSteps } from "./steps.ts";
import { judgeStored } from "./stored.ts";
import { judgeWaiting } from "./waiting.ts";

export const JUDGES = {
  "1 Accepted means stored": judgeStored,
  "2 One history": judgeHistory,
  "3 One owner": judgeOwner,
  "4 Finished steps never run again": judgeSteps,
  "5 Output survives a retry clean": judgeOutput,
  "6 Waiting is free": judgeWaiting,
  "7 A retried request is the same request": judgeRetries,
  "8 Cancel is final": judgeCancel,
  "9 What was approved is what runs": judgeApprovals,
  "10 A task's past does not slow it": judgePast,
  "11 Redis holds only live work": judgeArchive,
  "12 A bad task harms only itself": judgeBadTasks,
  "No error but 503": ({ seen }) => seen.errors,
} satisfies Record<string, Judge>;

export interface Violation {
  rule: string;
  problem: string;
  evidence: Case;
}

export function check(tasks: Seen[], ledger: Entry[], faults: FaultRecord[]): Violation[] {
  const censuses = ledger.filter((entry) => entry.did === "census");
  const deeds = groupBy(
    ledger.filter((entry) => "label" in entry),
    ({ label }) => label,
  );
  const moves = groupBy(
    ledger.flatMap((entry) => ("taskId" in entry && !("label" in entry) ? entry : [])),
    ({ taskId }) => taskId,
  );
  return tasks.flatMap((seen) => {
    const evidence = {
      seen,
      deeds: deeds.get(seen.plan.label) ?? [],
      moves: moves.get(seen.taskIds[0] ?? "") ?? [],
      censuses,
      faults,
    };
    return Object.entries(JUDGES).flatMap(([rule, judge]) =>
      [...judge(evidence)].map((problem) => ({ rule, problem, evidence })),
    );
  });
}
