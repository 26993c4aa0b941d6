import type { A2aCaller } from "../load/a2a-caller.ts";
import type { Rig } from "../processes.ts";

/** A server under test, started and ready. */
export interface System {
  rig: Rig;
  /** Sends a text, and gives the text that comes back once the work is done. */
  call(text: string): Promise<string>;
  /** Counters that only grow, by the name of what they count. */
  counters?(): Promise<Record<string, number>>;
}

export interface A2aSystem extends System {
  a2a: A2aCaller;
}

export function overA2a(rig: Rig, a2a: A2aCaller): A2aSystem {
  rig.onClose(() => a2a.close());
  return { rig, a2a, call: (text) => a2a.call(text) };
}
