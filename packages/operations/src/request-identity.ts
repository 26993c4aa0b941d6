import type { Caller } from "@longhaul/agent";
import { A2AError } from "@longhaul/protocol";
import { digest, type Receipt, type RequestIdentity } from "@longhaul/store";
import { stringify } from "safe-stable-stringify";

export interface Repeatable {
  caller: Caller;
  /** What the request is aimed at, such as an agent and a context. A key counts within it. */
  scope: (string | undefined)[];
  content: unknown;
  idempotencyKey: string | undefined;
  /** Stands in for a key, where the agent allows. Unlike a key, it may be used again for other content. */
  messageId?: string;
}

/** What a retry of this request will have in common with it. Undefined if no request counts as one. */
export function identify({
  caller,
  scope,
  content,
  idempotencyKey,
  messageId,
}: Repeatable): RequestIdentity | undefined {
  if (idempotencyKey === undefined && messageId === undefined) return undefined;
  // With sorted keys, since many clients write a map's keys in another order each time.
  const fingerprint = digest(stringify(content));
  const name = idempotencyKey === undefined ? ["message", messageId, fingerprint] : ["key", idempotencyKey];
  return { key: digest(caller.tenant, caller.subject, ...scope, ...name), fingerprint };
}

/** The task that the earlier request made or changed. */
export function taskOfRepeat(receipt: Receipt, request: RequestIdentity | undefined): string {
  if (receipt.fingerprint === request?.fingerprint) return receipt.taskId;
  throw new A2AError(
    "INVALID_PARAMS",
    "This Idempotency-Key was used for a request with other content. Use a new key for a new request.",
  );
}
