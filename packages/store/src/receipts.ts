import { type Connection, reach } from "./connection.ts";
import type { Keys } from "./keys.ts";
import { scanHash } from "./scans.ts";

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
export async function findReceipt(
  redis: Connection,
  keys: Keys,
  taskId: string,
  key: string,
): Promise<Receipt | undefined> {
  const stored = await reach(redis.get(keys.receipt(taskId, key)));
  return stored === null ? undefined : JSON.parse(stored);
}

/** Notes in a task's hash of commits that it has this receipt, so that the receipt can go or move with it. */
export function receiptField(requestKey: string): string {
  return `receipt:${requestKey}`;
}

/** The keys of the requests that have left a receipt for this task, in pages. Some may have lapsed since. */
export async function* requestKeysOf(redis: Connection, keys: Keys, taskId: string): AsyncGenerator<string[]> {
  for await (const fields of scanHash(redis, keys.task(taskId, "commits"), receiptField("*"))) {
    yield fields.map(([field]) => field.slice(receiptField("").length));
  }
}
