import { setTimeout as delay } from "node:timers/promises";
import { MOST_LOOP_BYTES } from "../check/past.ts";
import type { Crowd } from "../clients/crowd.ts";
import type { Seen } from "../clients/seen.ts";
import { storedBytes } from "../system/cost.ts";
import type { System } from "../system/system.ts";
import { now } from "../time.ts";

/** Above a lease of the worker that moves old events. */
const PATIENCE_MS = 30_000;

/** Starts a task that loops and restarts. The function that it gives measures that task in Redis, and cancels it. */
export function startLoop(system: System, crowd: Crowd): () => Promise<Seen> {
  const caller = crowd.caller({ plan: { label: "loop", acts: [{ do: "loop", from: 0 }] }, send: "immediate" });
  const running = caller.run();
  const { seen } = caller;
  return async () => {
    for (const end = now() + PATIENCE_MS; ; await delay(500)) {
      seen.bytesInRedis = await storedBytes(system, seen.taskIds[0]);
      if ((seen.bytesInRedis > 0 && seen.bytesInRedis <= MOST_LOOP_BYTES) || now() > end) break;
    }
    caller.cancel({ whileCalm: false });
    crowd.track(running);
    return seen;
  };
}
