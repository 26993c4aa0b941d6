import { randomUUID } from "node:crypto";
import { promptConnection } from "./connection.ts";

/** A prefix that nobody else uses. */
export interface ScratchPrefix {
  prefix: string;
  /** Removes every key under it. */
  erase(): Promise<void>;
}

/** For tests. Unlike a service, it does not wait for a Redis that is away. */
export async function openScratchPrefix(url: string): Promise<ScratchPrefix> {
  const prefix = `longhaul-test-${randomUUID()}`;
  const redis = promptConnection({ url });
  await new Promise((resolve, reject) => {
    redis.on("error", reject).connect().then(resolve, reject);
  }).catch((cause: unknown) => {
    redis.disconnect();
    const { path, host, port } = redis.options;
    throw new Error(`Redis at ${path ?? `${host}:${port}`} cannot be reached (${cause}). Check REDIS_URL.`, { cause });
  });

  async function erase(): Promise<void> {
    for await (const keys of redis.scanStream({ match: `${prefix}:*`, count: 1000 })) {
      await Promise.all(keys.map((key: string) => redis.unlink(key)));
    }
  }
  return { prefix, erase: () => erase().finally(() => redis.disconnect()) };
}
