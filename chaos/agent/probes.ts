// What the tool can ask of the worker that has loaded the agent, by signal.
import { createHook } from "node:async_hooks";
import { readFileSync } from "node:fs";
import { within } from "../time.ts";
import { record } from "./ledger.ts";
import { CENSUS_SIGNAL, SKEW_SIGNAL, skewFile } from "./signals.ts";

const runs = new Set<{ label: string; context: WeakRef<object> }>();

/** Lets a census tell whether a run's context is still in memory. */
export function watchMemory(label: string, context: object): void {
  if (process.env.CHAOS_LEDGER) runs.add({ label, context: new WeakRef(context) });
}

const timers = new Set<number>();
const timerHook = createHook({
  init: (id, type) => void (type === "Timeout" && timers.add(id)),
  destroy: (id) => void timers.delete(id),
});
let isCounting = false;

/** How many timers that were set since the first census outlast the 5 s of those that time commands out. */
async function countTimers(): Promise<number> {
  isCounting = !isCounting;
  if (isCounting) timerHook.enable();
  const present = [...timers];
  const left = (): number => present.filter((id) => timers.has(id)).length;
  await within(6000, () => left() === 0);
  if (!isCounting) timerHook.disable();
  return left();
}

process.on(CENSUS_SIGNAL, async () => {
  const lasting = await countTimers();
  globalThis.gc?.();
  for (const run of runs) if (!run.context.deref()) runs.delete(run);
  record({ did: "census", holds: [...runs].map(({ label }) => label), timers: lasting });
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
