import { setTimeout as delay } from "node:timers/promises";
import type { Logger } from "@longhaul/platform";
import type { Store } from "@longhaul/store";

const SWEEP_EVERY_MS = 60_000;

/** Removes expired uploads and orphaned files until `stopping` aborts. */
export async function sweepFiles({ blobs }: Store, log: Logger, stopping: AbortSignal): Promise<void> {
  const interval = Math.min(SWEEP_EVERY_MS, blobs.settings.uploadTtl);
  while (await delay(interval, true, { signal: stopping }).catch(() => false)) {
    await blobs.sweep().catch((error) => log.debug({ err: error }, "sweeping the file store failed"));
  }
}
