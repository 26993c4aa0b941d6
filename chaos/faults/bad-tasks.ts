import { HARMFUL_AGENT, HARMS, type Harm } from "../agent/plan.ts";
import { Caller } from "../clients/caller.ts";
import { Transport } from "../clients/transport.ts";
import { now } from "../time.ts";
import type { Fault } from "./fault.ts";

/** Above four crashes of its worker, with other faults between them. */
const PATIENCE_MS = 180_000;

/** Only the supervised worker has the harmful agent, so the task runs there, among ordinary ones. */
const send =
  (how: Harm): Fault =>
  (system) => {
    const transport = new Transport(system, AbortSignal.timeout(PATIENCE_MS), HARMFUL_AGENT);
    const label = `${how}-${now().toFixed(0)}`;
    const caller = new Caller({ plan: { label, acts: [{ do: "harm", how }] }, send: "immediate" }, { transport });
    return { target: `the ${how} task`, task: caller.seen, run: () => caller.run().then(() => caller.seen.taskIds[0]) };
  };

export const BAD_TASK_FAULTS: Record<string, Fault> = Object.fromEntries(
  HARMS.map((how) => [`${how}-task`, send(how)]),
);
