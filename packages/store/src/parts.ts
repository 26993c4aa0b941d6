import type { Connection } from "./connection.ts";
import type { Keys } from "./keys.ts";
import type { Store } from "./store.ts";

/** For what works on tasks as a whole, and so needs both the store and the keys beneath it. */
export interface StoreParts {
  redis: Connection;
  keys: Keys;
  store: Store;
}
