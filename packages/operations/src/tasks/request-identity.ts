import type { Caller } from "@longhaul/agent";
import { A2AError } from "@longhaul/protocol";
import { isTaskId, type Receipt, type RequestIdentity, type Store } from "@longhaul/store";
import { digest, type TaskVersion } from "@longhaul/task";
import { contentDigest } from "./content-digest.ts";

export interface Repeatable {
  caller: Caller;
  /** What the request is aimed at, such as an agent and a context. A key counts within it. */
  scope: (string | undefined)[];
  content: unknown;
  idempotencyKey: string | undefined;
  /** Stands in for a key, where the agent allows. Unlike a key, it may be used again for other content. */
  messageId?: string;
  /** A fingerprint is stored in the clear. If true, it is salted, so that it confirms no guess at a short message. */
  isEncrypting?: boolean;
}

/** What a retry of this request will have in common with it. Undefined if no request counts as one. */
export async function identify({
  caller,
  scope,
  content,
  idempotencyKey,
  messageId,
  isEncrypting,
}: Repeatable): Promise<RequestIdentity | undefined> {
  if (idempotencyKey === undefined && messageId === undefined) return undefined;
  const fingerprint = await contentDigest([], content);
  const name = idempotencyKey === undefined ? ["message", messageId, fingerprint] : ["key", idempotencyKey];
  const key = digest(caller.tenant, caller.subject, ...scope, ...name);
  return isEncrypting
    ? { key, fingerprint: digest(fingerprint, ...name), unsalted: fingerprint }
    : { key, fingerprint };
}

/** The task that the earlier request made or changed. */
export function taskOfRepeat(receipt: Receipt, request: RequestIdentity | undefined): string {
  if (["", request?.fingerprint, request?.unsalted].includes(receipt.fingerprint)) return receipt.taskId;
  throw new A2AError(
    "INVALID_PARAMS",
    "This Idempotency-Key was used for a request with other content. Use a new key for a new request.",
  );
}

/**
 * Throws `error` again, unless it refuses a request that was carried out before. Then it gives that request's task. A
 * retry can be refused because the first try has changed the task, or because a deploy has changed the agent.
 */
export async function taskOfRefusedRepeat(
  store: Pick<Store, "tasks">,
  task: TaskVersion | string,
  request: RequestIdentity | undefined,
  error: unknown,
): Promise<string> {
  const isRefusal = error instanceof A2AError && !["UNAVAILABLE", "PERMISSION_DENIED"].includes(error.reason);
  const receipt =
    isRefusal &&
    request &&
    (typeof task !== "string" || isTaskId(task)) &&
    (await store.tasks.receipt(task, request.key));
  if (!receipt) throw error;
  return taskOfRepeat(receipt, request);
}
