import { setTimeout as delay } from "node:timers/promises";

/** Milliseconds on the machine's monotonic clock, which all processes share and no skew touches. */
export function now(): number {
  return Number(process.hrtime.bigint() / 1000n) / 1000;
}

/** Whether `condition` came true in time. */
export async function within(milliseconds: number, condition: () => boolean): Promise<boolean> {
  for (const end = now() + milliseconds; !condition(); await delay(25)) if (now() > end) return false;
  return true;
}
