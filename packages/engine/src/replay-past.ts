import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import type { Message } from "@longhaul/protocol";
import { Replay, type ReplayOptions } from "./replay.ts";

/** How long to wait for an executor that has asked for no step or wait since its last result. */
const MAX_SILENCE_MS = 10_000;

/**
 * Hands an executor its recorded results until it gets no further. No step starts, and nothing is written. End the
 * replay's lifetime when done with it.
 */
export async function replayPast(
  options: Omit<ReplayOptions, "requestPass" | "debug">,
  execute: (replay: Replay, first: Message) => Promise<void>,
): Promise<Replay> {
  const { host, head } = options;
  // With a signal that has aborted, an outage fails the replay at once.
  const past = await host.load(AbortSignal.abort());
  if (!past) throw new Error(`Task ${head.id} is no longer stored.`);

  const replay = new Replay({ ...options, debug: false, requestPass: () => {} });
  const { journal, steps, scheduler, outbox, top, plainWork } = replay;
  journal.absorb(past.journal);
  execute(replay, past.message).catch(replay.fail);
  for (let moving = true; moving; ) {
    await nextTurn();
    const { waiters } = outbox.take();
    // An executor that awaits no step and no wait must be doing plain work, so it gets longer.
    const isBlocked = steps.unfinished.length > 0 || replay.waits.isWaiting || journal.hasReady;
    const isWorking =
      scheduler.isBusy || plainWork.remainingMs > 0 || (!isBlocked && plainWork.elapsedMs < MAX_SILENCE_MS);
    moving = !top.lifetime.ended && (journal.hasReady || waiters.length > 0 || isWorking);
    for (const release of waiters) release();
    if (moving && !replay.deliverNext()) await delay(1);
  }
  return replay;
}
