import { type Case, deedsOf } from "./evidence.ts";

/** How many of the waiting tasks a worker may seem to hold, since V8 keeps the last few objects that it has seen. */
const TOLERATED = 5;
/** A worker's own, whatever its load. */
const MOST_TIMERS = 30;

/** The census is taken while more tasks wait than there are slots, and nothing else runs. */
export function* judgeWaiting({ seen, deeds, censuses }: Case): Iterable<string> {
  if (!seen.isParked) return;
  if (censuses.length === 0) return yield "No worker answered the census.";
  for (const { at, pid, holds, timers } of censuses) {
    const before = deeds.filter((deed) => deed.at < at);
    const [started, stopped] = [deedsOf(before, "start").length, deedsOf(before, "stop").length];
    if (started === 0) return yield "It got no slot while other tasks only waited.";
    if (stopped < started) return yield "Its run went on while it waited.";
    if (!before.some((deed) => deed.pid === pid)) continue;
    if (holds.length > TOLERATED && holds.includes(seen.plan.label)) {
      yield `Its worker kept it in memory while it waited, with ${holds.length - 1} others.`;
    }
    if (timers > MOST_TIMERS) yield `Its worker had ${timers} timers while it only had waiting tasks.`;
  }
}
