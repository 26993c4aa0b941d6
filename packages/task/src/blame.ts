// The decisions that follow a worker's death when it is known whose code was running. They can come before or after
// another worker has taken the task over.
import type { Change } from "./change.ts";
import { failTask } from "./finish.ts";
import type { Head } from "./head.ts";
import { isTerminal } from "./machine.ts";

/** One crash may be chance: when memory runs out, the allocation that fails can be any task's. */
const CHARGES_BEFORE_FAILING = 2;

/** One worker's run of a task. Its claim may not be stored yet. */
export interface RunRef {
  taskId: string;
  worker: string;
  epoch: number;
}

export interface Hang {
  step?: string;
  limitMs: number;
  /** Where the code was, innermost first. */
  stack?: string;
  /** Show the stack to the caller too. */
  debug: boolean;
}

function isTakenOver({ run }: Head, { worker, epoch }: RunRef): boolean {
  return run.epoch > epoch || (run.epoch === epoch && run.worker !== worker);
}

const codeOf = (step: string | undefined): string =>
  step === undefined ? "The task's code outside its steps" : `The step ${JSON.stringify(step)}`;

/** For a run whose worker crashed because of another task. The crash does not count against this one. */
export function pardonCrash(change: Change, ref: RunRef): void {
  const { run } = change.head;
  if (run.phase === "idle") return;
  // A new number, so that the job which the dead worker held is stale.
  if (!isTakenOver(change.head, ref))
    change.setRun({ phase: "queued", wake: run.wake + 1, worker: undefined, queuedAt: change.now });
  else if (run.crashes > 1) change.setRun({ crashes: run.crashes - 1 });
}

/** For the run whose code was running when its process ended. */
export function chargeCrash(change: Change, ref: RunRef, { step, how }: { step?: string; how: string }): void {
  const { run } = change.head;
  if (run.phase === "idle" || (isTakenOver(change.head, ref) && run.crashes === 0)) return;
  const charges = (run.charges ?? 0) + 1;
  const fact = `${codeOf(step)} was running when its worker's process ended ${how}.`;
  change.tellOperators({ type: "error", step, message: fact });
  if (charges < CHARGES_BEFORE_FAILING) change.setRun({ charges });
  else {
    const message = `${fact} That has happened ${charges} times. Make it hold less in memory, or look for a fault in native code.`;
    failTask(change, { code: "worker_crashed", message, source: step });
  }
}

/** For the run whose code has blocked the event loop for longer than the limit. */
export function failForHang(change: Change, { step, limitMs, stack, debug }: Hang): void {
  if (isTerminal(change.head.state)) return;
  const message =
    `${codeOf(step)} blocked its worker's event loop for over ${limitMs / 1000} s. Look for a loop that never ends. ` +
    "If the work does take that long, move it to a worker thread, or give the agent a longer `lease`.";
  change.tellOperators({ type: "error", step, message, stack });
  failTask(change, {
    code: "worker_blocked",
    message: debug && stack ? `${message}\n\n${stack}` : message,
    source: step,
  });
}
