import { randomBytes } from "node:crypto";
import type { Ledger } from "@longhaul/blobs";
import type { Head, Owner } from "@longhaul/lifecycle";
import type { Clock } from "./clock.ts";
import { type Connection, reach } from "./connection.ts";
import type { Keys } from "./keys.ts";
import type { Registry } from "./registry.ts";

const DAY_MS = 86_400_000;
const DUE_AT_ONCE = 100;

/** What Redis knows of the file store. See {@link Ledger}. */
export function fileLedger(redis: Connection, keys: Keys, clock: Clock, registry: Registry): Ledger {
  const folders = keys.files("folders");
  return {
    now: () => clock.now(),
    address: () => registry.address(),

    async secret(): Promise<string> {
      const proposed = randomBytes(32).toString("base64url");
      return (await reach(redis.set(keys.files("secret"), proposed, "NX", "GET"))) ?? proposed;
    },

    async ownerOf(taskId): Promise<Owner | undefined> {
      const head: Head | null = JSON.parse((await reach(redis.get(keys.task(taskId, "head")))) ?? "null");
      return head?.owner;
    },

    review: async (folder, at) => void (await reach(redis.zadd(folders, at, folder))),
    knows: async (folder) => (await reach(redis.zscore(folders, folder))) !== null,
    due: () => reach(redis.zrangebyscore(folders, "-inf", clock.now(), "LIMIT", 0, DUE_AT_ONCE)),
    forget: async (folder) => void (await reach(redis.zrem(folders, folder))),

    async countUpload(owner, added): Promise<{ bytes: number; resetsInMs: number }> {
      const key = keys.uploaded(owner);
      const [bytes, , resetsInMs] = await reach(
        Promise.all([redis.incrby(key, added), redis.pexpire(key, DAY_MS, "NX"), redis.pttl(key)]),
      );
      return { bytes, resetsInMs };
    },

    forgetUploads: async (owner) => void (await reach(redis.del(keys.uploaded(owner)))),
  };
}
