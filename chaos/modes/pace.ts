import { setTimeout as delay } from "node:timers/promises";
import { now } from "../time.ts";

/** Calls `start` at a steady rate, however long the work that it starts takes. Gives the number of calls. */
export async function atRate(perSecond: number, durationMs: number, start: (nth: number) => void): Promise<number> {
  const from = now();
  let started = 0;
  for (let elapsed = 0; elapsed < durationMs; elapsed = now() - from) {
    while (started < (elapsed * perSecond) / 1000) start(started++);
    await delay(5);
  }
  return started;
}
