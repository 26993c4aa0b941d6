import { check, repeat } from "../load/loops.ts";
import { CLI, type LonghaulSystem, startLonghaul } from "../systems/longhaul.ts";
import { type Figures, onEach, type Trial, type Work } from "./work.ts";

/** Eight rounds for four workers, each with 64 slots. */
const IO_TASKS = 2048;

async function measureIoTasks(system: LonghaulSystem, trial: Trial, waitMs: number): Promise<Figures> {
  const idle = async (order: string): Promise<void> => check("An idler's answer", await system.call(order), order);
  await repeat(IO_TASKS, 512, () => idle("idle 1"));
  const start = performance.now();
  await trial.watch(() => repeat(IO_TASKS, 512, () => idle(`idle ${waitMs}`)));
  return { "tasks a second": (IO_TASKS * 1000) / (performance.now() - start) };
}

/** In an empty folder, so that it starts a Redis too. */
async function measureStart({ rig }: Trial): Promise<Figures> {
  const start = performance.now();
  await rig.start("dev", [process.execPath, CLI, "dev", "--port", "0"], /is listening on/, { killSignal: "SIGTERM" });
  return { ms: performance.now() - start };
}

const onMoreWorkers = (id: string, waitMs: number): Work => ({
  id,
  title: `Tasks that wait ${waitMs} ms for I/O, 512 callers`,
  entries: onEach(
    { "Four workers": (rig) => startLonghaul(rig, { workers: 4 }), "One worker": startLonghaul },
    (system, trial) => measureIoTasks(system, trial, waitMs),
  ),
});

export const PROCESSES: Work[] = [
  onMoreWorkers("workers", 500),
  onMoreWorkers("workers-slow-io", 1500),
  { id: "start", title: "longhaul dev, from start to ready", entries: { Longhaul: measureStart } },
];
