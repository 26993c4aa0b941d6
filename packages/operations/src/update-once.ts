import type { Cause, Change } from "@longhaul/lifecycle";
import { A2AError } from "@longhaul/protocol";
import type { RequestIdentity, Store, TaskVersion } from "@longhaul/store";
import { taskOfRepeat } from "./request-identity.ts";

/** Changes a task, unless this same request has done so before. Then it succeeds again, and changes nothing. */
export async function updateOnce(
  store: Store,
  task: TaskVersion,
  { cause, request }: { cause: Cause; request: RequestIdentity | undefined },
  decide: (change: Change) => void,
): Promise<void> {
  try {
    const result = await store.update(task, cause, decide, { request });
    if (result.outcome === "repeat") taskOfRepeat(result.receipt, request);
  } catch (error) {
    // The task may refuse the request just because it has already taken it.
    const isRefusal = error instanceof A2AError && error.reason !== "UNAVAILABLE";
    const receipt = isRefusal && request ? await store.receipt(task.head.id, request.key) : undefined;
    if (!receipt) throw error;
    taskOfRepeat(receipt, request);
  }
}
