import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const COLLECT_EVERY_BYTES: number = 4 * 1024 * 1024;
const FULL_EVERY = 16;
/** A full collection of a larger heap would stall the process, and save little beside what that heap takes. */
const SMALL_HEAP_BYTES: number = 100 * 1024 * 1024;

let uncollected = 0;
let collections = 0;
let collect: NodeJS.GCFunction | undefined;

/**
 * Notes bytes of a file that have passed through this process. Each chunk is a new buffer outside V8's heap, and V8 lets
 * over 30 MB of dead ones pile up before it looks. Collecting the young generation is quick, and frees most of them. Those
 * that waited on a slow peer need a full collection.
 */
export function passed(bytes: number): void {
  uncollected += bytes;
  if (uncollected < COLLECT_EVERY_BYTES) return;
  uncollected = 0;
  collect ??= globalThis.gc ?? borrowCollector();
  if (++collections % FULL_EVERY === 0 && getHeapStatistics().used_heap_size < SMALL_HEAP_BYTES) collect();
  else collect({ type: "minor" });
}

/** The flag counts only for contexts made while it is set, so the program's own get no `gc`. */
function borrowCollector(): NodeJS.GCFunction {
  setFlagsFromString("--expose-gc");
  const gc = runInNewContext("gc");
  setFlagsFromString("--no-expose-gc");
  return gc;
}
