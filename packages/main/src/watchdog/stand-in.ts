import { setTimeout as delay } from "node:timers/promises";
import { createLogger, filterErrors, type Logger } from "@longhaul/infra";
import { openStandIn } from "@longhaul/store/stand-in";
import { Blockage } from "./blockage.ts";
import { type BlockageReport, IS_DEBUGGED, type Sample, type WatchdogData } from "./link.ts";
import { Sampler } from "./sampler.ts";

/** How long the verdict may take to reach Redis. Without it, the hang counts as an unexplained crash. */
const RECORD_WITHIN_MS = 10_000;
/** A loop of awaits spends most of its time in Node's own code, so it can take many samples to find a line of it. */
const SAMPLES_FOR_A_STACK = 200;

/**
 * Renews the worker's leases while `isBlocked`, up to the limit. Past that it records which task hangs, and kills the
 * process unless that is a host's. Resolves to a report if the event loop ran again in time.
 */
export async function handleBlockage(
  data: WatchdogData,
  blockedMs: number,
  isBlocked: () => boolean,
): Promise<BlockageReport | undefined> {
  const { worker, settings, shared, tickMs, limitMs, ownProcess } = data;
  const root = createLogger({ readable: ownProcess?.readable });
  const log = filterErrors(root, settings).child({ workerId: worker.workerId }, { level: data.logLevel });
  const standIn = openStandIn({ ...data.redis, ...worker, prefix: settings.prefix, log });
  const renew = (): void => void standIn.renew().catch((error) => log.debug({ err: error }, "renewing leases failed"));
  const renewal = setInterval(renew, 2 * tickMs);
  const sampler = new Sampler(data.sampler);
  const blockage = new Blockage(limitMs);
  const isDebugged = (): boolean => Atomics.load(shared, IS_DEBUGGED) === 1;
  try {
    renew();
    let atMs = 0;
    for (; isBlocked(); atMs += tickMs) {
      // A pause at a breakpoint looks like a hang, and may last as long as it likes.
      const [sample] = await Promise.all([isDebugged() ? undefined : sampler.take(tickMs), delay(tickMs)]);
      if (sample) blockage.add(sample, atMs);
      const verdict = isBlocked() && !isDebugged() && blockage.verdictAt(atMs);
      if (!verdict) continue;
      const culprit = verdict.culprit && (await withStack(verdict.culprit, sampler, tickMs));
      await report(data, culprit, log);
      if (ownProcess) process.kill(process.pid, "SIGKILL");
      return undefined;
    }
    return isDebugged() ? undefined : { blockedMs: blockedMs + atMs, sample: blockage.latest };
  } finally {
    clearInterval(renewal);
    standIn.close();
    sampler.close();
  }
}

async function withStack(culprit: Sample, sampler: Sampler, withinMs: number): Promise<Sample> {
  let best = culprit;
  for (let left = SAMPLES_FOR_A_STACK; left > 0 && !best.stack; left--) {
    const sample = await sampler.take(withinMs);
    if (!sample) break;
    if (sample.running?.taskId === culprit.running?.taskId) best = sample;
  }
  return best;
}

async function report(data: WatchdogData, culprit: Sample | undefined, log: Logger): Promise<void> {
  const { settings, limitMs, ownProcess } = data;
  try {
    const [{ openStorage }, { readCrashTrace, recordHang }] = await Promise.all([
      import("../storage.ts"),
      import("@longhaul/worker"),
    ]);
    const traceFd = ownProcess?.traceFd;
    const scene = culprit ?? (traceFd === undefined ? { runs: [] } : readCrashTrace(traceFd));
    const outcome = ownProcess ? "ending the process" : "the worker gives up its tasks";
    log.error({ ...scene.running, limitMs, stack: culprit?.stack }, `The event loop is stuck; ${outcome}`);
    if (!scene.running) return;
    const hang = { limitMs, stack: culprit?.stack, debug: settings.debug };
    const recorded = openStorage(settings, log.child({}, { level: "silent" }), { patient: false }).then(
      ({ store, close }) => recordHang({ store, log }, scene, hang).finally(close),
    );
    // The time starts only now: beside an endless loop on a shared core, the imports alone can take that long.
    await Promise.race([recorded, delay(RECORD_WITHIN_MS)]);
  } catch (error) {
    log.error({ err: error }, "recording the cause of a hang failed");
  }
}
