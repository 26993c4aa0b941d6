import type { Logger } from "@longhaul/infra";
import { isGone, type Store } from "@longhaul/store";
import { type Change, chargeCrash, failForHang, type Hang, pardonCrash, type RunRef } from "@longhaul/task";
import type { Scene } from "./crash-trace.ts";

interface Recorder {
  store: Pick<Store, "tasks">;
  log: Logger;
}

/** For a process that has ended by itself. `how` completes the sentence "The worker's process ended…". */
export function recordCrash(recorder: Recorder, scene: Scene, how: string): Promise<void> {
  return record(recorder, scene, (change, run) => chargeCrash(change, run, { step: scene.running?.step, how }));
}

/** For a worker whose event loop will not turn again. */
export function recordHang(recorder: Recorder, scene: Scene, hang: Omit<Hang, "step">): Promise<void> {
  return record(recorder, scene, (change) => failForHang(change, { ...hang, step: scene.running?.step }));
}

/** Blames the run whose code was running, and clears the others. With no such run, the crash counts against all. */
async function record(
  { store, log }: Recorder,
  { runs, running }: Scene,
  blame: (change: Change, run: RunRef) => void,
): Promise<void> {
  if (!runs.some(({ taskId }) => taskId === running?.taskId)) return;
  const decideFor = async (run: RunRef): Promise<void> => {
    const cause = { actor: { type: "worker", id: run.worker }, operation: "crash" } as const;
    const decide = run.taskId === running?.taskId ? blame : pardonCrash;
    try {
      const task = await store.tasks.get(run.taskId);
      if (task) await store.tasks.update(task, cause, (change) => decide(change, run));
    } catch (error) {
      if (!isGone(error)) log.warn({ err: error, taskId: run.taskId }, "recording the cause of a crash failed");
    }
  };
  await Promise.all(runs.map(decideFor));
}
