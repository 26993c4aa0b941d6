// What the tool can ask of the worker that has loaded the agent, by signal.
import { readFileSync } from "node:fs";
import { record } from "./ledger.ts";
import { CENSUS_SIGNAL, SKEW_SIGNAL, skewFile } from "./signals.ts";

const runs = new Set<{ label: string; context: WeakRef<object> }>();

/** Lets a census tell whether a run's context is still in memory. */
export function watchMemory(label: string, context: object): void {
  if (process.env.CHAOS_LEDGER) runs.add({ label, context: new WeakRef(context) });
}

process.on(CENSUS_SIGNAL, () => {
  globalThis.gc?.();
  for (const run of runs) if (!run.context.deref()) runs.delete(run);
  const timers = process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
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
