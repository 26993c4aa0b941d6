// What the tool can ask of the worker that has loaded the agent, by signal.
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { record } from "./ledger.ts";
import { CENSUS_SIGNAL, SKEW_SIGNAL, skewFile } from "./signals.ts";

const runs = new Set<{ label: string; context: WeakRef<object> }>();

/** Lets a census tell whether a run's context is still in memory. */
export function watchMemory(label: string, context: object): void {
  if (process.env.CHAOS_LEDGER) runs.add({ label, context: new WeakRef(context) });
}

/** The fewest over a while, since each command that is in flight has one too. */
async function countTimers(): Promise<number> {
  const counts: number[] = [];
  for (; counts.length < 40; await delay(30)) {
    counts.push(process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length);
  }
  return Math.min(...counts);
}

process.on(CENSUS_SIGNAL, async () => {
  const timers = await countTimers();
  globalThis.gc?.();
  for (const run of runs) if (!run.context.deref()) runs.delete(run);
  record({ did: "census", holds: [...runs].map(({ label }) => label), timers });
});

const TrueDate = Date;

process.on(SKEW_SIGNAL, () => {
  const skewMs = Number(readFileSync(skewFile(process.pid), "utf8"));
  const now = (): number => TrueDate.now() + skewMs;
  globalThis.Date = new Proxy(TrueDate, {
    construct: (target, args) => Reflect.construct(target, args.length > 0 ? args : [now()]),
    get: (target, name) => (name === "now" ? now : Reflect.get(target, name)),
  });
});
