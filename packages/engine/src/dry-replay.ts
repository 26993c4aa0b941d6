import { setImmediate as microtasksDrained } from "node:timers/promises";
import { execute } from "./execute.ts";
import { Replay, type ReplayOptions } from "./replay.ts";

/** What new code would do with a stored task. */
export interface ReplayReport {
  taskId: string;
  /** The steps that it would start next. */
  wouldRun: string[];
  /** The finished steps that it does not reach. If one of `wouldRun` is such a step renamed, its work is done twice. */
  unreached: string[];
  /** Why the task would fail at once. */
  error?: string;
}

/** Hands an executor its recorded results, and sees where it gets. No step starts, and nothing is written. */
export async function dryReplay(options: Omit<ReplayOptions, "poke" | "debug">): Promise<ReplayReport> {
  const { store, head } = options;
  const [[message], entries] = await store.packing.restoreBytes(
    head.id,
    await Promise.all([store.tasks.history(head.id, 0, 1), store.tasks.journal(head.id)]),
  );
  if (!message) throw new Error(`Task ${head.id} is no longer in Redis.`);

  const replay = new Replay({ ...options, debug: false, poke: () => {} });
  const { journal, steps, outbox, top } = replay;
  journal.absorb(entries);
  execute(replay, message).catch(replay.fail);
  for (let moving = true; moving; ) {
    await microtasksDrained();
    const { waiters } = outbox.take();
    moving = !top.lifetime.ended && (journal.hasReady || waiters.length > 0);
    for (const release of waiters) release();
    if (moving) journal.handOver();
  }

  const error = replay.outcome?.type === "fail" ? replay.outcome.message : undefined;
  const report = { taskId: head.id, wouldRun: steps.unfinished, unreached: [...journal.unreached], error };
  top.lifetime.end("This was a dry replay.");
  return report;
}
