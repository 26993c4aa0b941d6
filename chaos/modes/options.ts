import type { Topology } from "../system/redis.ts";

/** What every mode takes. */
export interface Common {
  seed: string;
  topology: Topology;
  redisBinary: string;
}
