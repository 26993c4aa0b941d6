import { readRedisTls } from "@longhaul/auth";
import type { Logger, Settings } from "@longhaul/platform";
import { openStore, type Store, type StoreOptions } from "@longhaul/store";
import { leaseRedis } from "./local-redis/index.ts";

export interface Storage {
  store: Store;
  close(): Promise<void>;
}

/** Opens the store that the settings name, on the local Redis if they name none. */
export async function openStorage(
  settings: Settings,
  log: Logger,
  { patient }: Pick<StoreOptions, "patient"> = {},
): Promise<Storage> {
  const { prefix, partitions, minReplicas } = settings;
  const tls = readRedisTls(settings);
  const { url, release } = await leaseRedis(settings, log);
  const store = await openStore({ url, tls, prefix, partitions, minReplicas, log, patient, files: settings }).catch(
    async (error: unknown) => {
      await release();
      throw error;
    },
  );
  return { store, close: () => store.close().finally(release) };
}
