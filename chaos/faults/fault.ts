import type { Seen } from "../clients/seen.ts";
import type { Random } from "../random.ts";
import type { System } from "../system/system.ts";

/** One fault whose target is chosen. */
export interface Strike {
  /** No two faults have the same target at once. */
  target: string;
  /** If the fault is a bad task. */
  task?: Seen;
  /** Resolves once all is put right again. It may say what it hit. */
  run(): Promise<string | undefined>;
}

export type Fault = (system: System, random: Random) => Strike;

export interface FaultRecord {
  kind: string;
  target: string;
  from: number;
  to: number;
  hit?: string;
  task?: Seen;
}
