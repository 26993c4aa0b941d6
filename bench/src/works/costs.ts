import { cpuMsOf } from "../cpu.ts";
import type { System } from "../systems/system.ts";
import type { Figures } from "./work.ts";

async function readCounters({ rig, counters }: System): Promise<Figures> {
  const times = rig.members.map(({ name, pid }): [string, number] => [`CPU ms of ${name}`, cpuMsOf(pid)]);
  if (times.length === 0) return {};
  const all = times.reduce((sum, [, time]) => sum + time, 0);
  return { "CPU ms": all, ...Object.fromEntries(times), ...(await counters?.()) };
}

/** Starts counting what the system uses. The function that it gives shares that out among `count` pieces of work. */
export async function countCosts(system: System): Promise<(count: number, piece: string) => Promise<Figures>> {
  const before = await readCounters(system);
  return async (count, piece) => {
    const totals = Object.entries(await readCounters(system));
    return Object.fromEntries(
      totals.map(([name, total]) => [`${name} ${piece}`, (total - (before[name] ?? 0)) / count]),
    );
  };
}
