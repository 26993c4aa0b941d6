// The entry point of the thread that watches a worker's event loop. It imports nothing heavy until the loop is blocked.
import { setTimeout as delay } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { BEATS, type WatchdogData } from "./link.ts";

/** Below this the worker is only busy. Leases are renewed every second, so most of each is still left. */
const TICKS_BEFORE_STANDING_IN = 3;

const data: WatchdogData = workerData;
const beats = (): number => Atomics.load(data.shared, BEATS);

// A blocked event loop does not hear that its supervisor was killed.
const supervisorPid: number | undefined = data.ownProcess?.supervisorPid;
if (supervisorPid !== undefined) {
  setInterval(() => process.ppid === supervisorPid || process.kill(process.pid, "SIGKILL"), data.tickMs);
}

// Ticks are counted in place of time, so a process that was frozen as a whole does not seem to have hung.
for (let seen = beats(), missed = 0; ; ) {
  await delay(data.tickMs);
  const latest = beats();
  missed = latest === seen ? missed + 1 : 0;
  seen = latest;
  if (missed === TICKS_BEFORE_STANDING_IN) {
    const { handleBlockage } = await import("./stand-in.ts");
    const report = await handleBlockage(data, missed * data.tickMs, () => beats() === latest);
    if (report) parentPort?.postMessage(report);
  }
}
