import type { Recorder } from "@longhaul/audit";
import type { Destinations } from "@longhaul/outbound";
import type { Logger } from "@longhaul/platform";
import type { Store } from "@longhaul/store";
import type { Drain } from "./drain.ts";
import type { Overload } from "./overload.ts";

/** What every operation works with. */
export interface Runtime {
  store: Store;
  log: Logger;
  audit?: Recorder;
  defaultAgent?: string;
  drain: Drain;
  overload: Overload;
  destinations: Destinations;
}
