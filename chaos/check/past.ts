import { type Case, type Deeds, deedsOf } from "./evidence.ts";

/** Room for a generation, and for the old events that do not fill a segment yet. */
export const MOST_LOOP_BYTES = 500_000;
/** A task's first wake-ups are replayed, and so is its first on each worker. */
const FIRST_REPLAYS = 20;

export function passesAndReplays(deeds: Deeds): { passes: number; replays: number } {
  return {
    passes: new Set(deedsOf(deeds, "get").map(({ step }) => step)).size,
    replays: deedsOf(deeds, "start").length,
  };
}

/** Judges the task that loops and restarts through all faults. */
export function* judgePast({ seen: { plan, bytesInRedis = 0 }, deeds, faults }: Case): Iterable<string> {
  if (plan.acts[0]?.do !== "loop") return;
  const { passes, replays } = passesAndReplays(deeds);
  if (passes === 0) yield "It made no pass.";
  if (replays > FIRST_REPLAYS + faults.length + passes / 2) yield `Its ${passes} passes took ${replays} replays.`;
  if (bytesInRedis > MOST_LOOP_BYTES) yield `After ${passes} passes, it takes ${bytesInRedis} bytes in Redis.`;
}
