import type { Redis } from "ioredis";
import { reach } from "./connection.ts";
import type { Keys } from "./keys.ts";

export const RECEIPT_LIFETIME_MS: number = 24 * 60 * 60 * 1000;

/** What makes two requests the same. Both are digests. */
export interface RequestIdentity {
  key: string;
  fingerprint: string;
}

/** Proof that a request was carried out, stored by the commit that did it. */
export interface Receipt {
  taskId: string;
  fingerprint: string;
}

/** `taskId` is any task in the partition where the request would have left its receipt. */
export async function findReceipt(redis: Redis, keys: Keys, taskId: string, key: string): Promise<Receipt | undefined> {
  const stored = await reach(redis.get(keys.receipt(taskId, key)));
  return stored === null ? undefined : JSON.parse(stored);
}
