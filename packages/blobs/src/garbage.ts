import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const COLLECT_EVERY_BYTES: number = 4 * 1024 * 1024;

let uncollected = 0;
let collect: ((options: { type: "minor" }) => void) | undefined;

/**
 * Notes bytes of a file that have passed through this process. Each chunk is a new buffer outside V8's heap, and V8 lets
 * over 30 MB of dead ones pile up before it looks. Collecting only the young generation frees them, and is quick.
 */
export function passed(bytes: number): void {
  uncollected += bytes;
  if (uncollected < COLLECT_EVERY_BYTES) return;
  uncollected = 0;
  collect ??= globalThis.gc ?? borrowCollector();
  collect?.({ type: "minor" });
}

/** The flag counts only for contexts made while it is set, so the program's own get no `gc`. */
function borrowCollector(): typeof collect {
  setFlagsFromString("--expose-gc");
  const gc = runInNewContext("gc");
  setFlagsFromString("--no-expose-gc");
  return gc;
}
