import { type Case, deedsOf } from "./evidence.ts";

/** V8 keeps the last few objects that it has seen. */
const MOST_HELD = 5;
/** A worker has about fifty waiting tasks. */
const MOST_NEW_TIMERS = 10;

/** The censuses are taken before any task is sent, and while more tasks wait than there are slots. */
export function* judgeWaiting({ seen, deeds, censuses }: Case): Iterable<string> {
  if (!seen.isParked) return;
  const whileWaiting = censuses.filter(({ at }) => at > seen.sentAt);
  if (whileWaiting.length === 0) return yield "No worker answered the census.";
  for (const { at, pid, holds, timers } of whileWaiting) {
    const before = deeds.filter((deed) => deed.at < at);
    const [started, stopped] = [deedsOf(before, "start").length, deedsOf(before, "stop").length];
    if (started === 0) return yield "It got no slot while other tasks only waited.";
    if (stopped < started) return yield "Its run went on while it waited.";
    if (!before.some((deed) => deed.pid === pid)) continue;
    if (holds.length > MOST_HELD && holds.includes(seen.plan.label)) {
      yield `Its worker kept it in memory while it waited, with ${holds.length - 1} others.`;
    }
    if (timers > MOST_NEW_TIMERS) yield `Its worker had ${timers} more timers than before any task waited.`;
  }
}
