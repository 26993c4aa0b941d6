import { hash, randomInt, randomUUID } from "node:crypto";
import type { Owner } from "@longhaul/lifecycle";

/** Every id names one of these buckets for good. Buckets map to partitions, so the number of partitions can change. */
const BUCKETS = 1024;

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** A short stand-in for users' text, which never goes into a key as it is. */
export function digest(...texts: (string | undefined)[]): string {
  return hash("sha256", JSON.stringify(texts), "base64url").slice(0, 22);
}

export function isTaskId(text: string): boolean {
  return UUID.test(text);
}

/** The last ten bits of a UUID. */
export function bucketOfId(id: string): number {
  return Number.parseInt(id.slice(-3), 16) % BUCKETS;
}

function newIdIn(bucket: number): string {
  return randomUUID().slice(0, -3) + (randomInt(4) * BUCKETS + bucket).toString(16).padStart(3, "0");
}

function bucketOfText(owner: Owner, text: string): number {
  return Buffer.from(digest(owner.tenant, owner.subject, text), "base64url").readUInt16BE() % BUCKETS;
}

export function bucketOfContext(owner: Owner, contextId: string): number {
  return UUID.test(contextId) ? bucketOfId(contextId) : bucketOfText(owner, contextId);
}

/**
 * Ids for a new task. A context's tasks share a bucket. So do the attempts of one request, which is how a retry meets
 * the receipt of the first.
 */
export function newTaskIds(owner: Owner, contextId?: string, requestKey?: string): { id: string; contextId: string } {
  const context = contextId ?? newIdIn(requestKey === undefined ? randomInt(BUCKETS) : bucketOfText(owner, requestKey));
  return { id: newIdIn(bucketOfContext(owner, context)), contextId: context };
}
