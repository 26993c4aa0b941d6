import type { Actor } from "@longhaul/lifecycle";
import type { Logger } from "@longhaul/platform";
import { isOutage, type Store } from "@longhaul/store";
import { Poller } from "./poller.ts";

const LOOK_EVERY_MS = 500;

export interface SweeperOptions {
  store: Store;
  actor: Actor;
  log: Logger;
  /** Infinity keeps finished tasks for ever. */
  retentionMs: number;
}

/** Removes expired and deleted tasks, and old manifests. Any worker does it for every agent. Returns what stops it. */
export function startSweeper({ store, actor, log, retentionMs }: SweeperOptions): () => void {
  let stopped = false;
  const report = (error: unknown): undefined => {
    if (!isOutage(error) && !stopped) log.error({ err: error }, "Removing old data failed, and will be tried again");
  };
  const poller = new Poller(store.partitions, LOOK_EVERY_MS, async (partition) => {
    const [moreDeleted, moreExpired] = await Promise.all([
      store.removal.resumeDeletions(partition, { actor, operation: "delete" }).catch(report),
      retentionMs < Infinity && store.removal.expire(partition, retentionMs).catch(report),
      store.oldManifests.sweep().catch(report),
    ]);
    return Boolean(moreDeleted || moreExpired);
  });
  return () => {
    stopped = true;
    poller.stop();
  };
}
