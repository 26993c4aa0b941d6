import type { RecordedError, RetryManifest } from "@longhaul/agent";
import type { ReadError } from "./error-kinds.ts";

/** How long to wait before a step's next attempt. Undefined if there is to be none. `earlier` are its past errors. */
export function retryDelay(
  policy: RetryManifest,
  earlier: RecordedError[],
  { error, retryAfterMs }: ReadError,
): number | undefined {
  const errors = [...earlier, error];
  if (error.kind === "logic" || errors.length >= policy.attempts) return undefined;
  const timeouts = errors.filter(({ kind }) => kind === "timeout").length;
  if (error.kind === "timeout" && timeouts >= policy.timeoutAttempts) return undefined;

  const ceiling = Math.min(policy.maxDelayMs, policy.initialDelayMs * 2 ** earlier.length);
  // Jitter keeps the steps that one outage hit from all coming back at once.
  const jitter = (Math.random() * ceiling) / 2;
  return Math.ceil((retryAfterMs ?? ceiling / 2) + jitter);
}
