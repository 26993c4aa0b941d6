import type { Call } from "./call.ts";
import type { Runtime } from "./runtime.ts";

const REVOCATION_POLL_MS = 2000;

/** The longest delay that Node's timers take. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface CallWatch {
  /** Aborts when the caller is gone, the server drains, the time is up, or the credential has expired or is revoked. */
  signal: AbortSignal;
  /** Whether the credential is why. */
  lapsed(): boolean;
  stop(): void;
}

/** Tells a call that follows a task when it has to end. Call `stop` when done with it. */
export function watchCall({ drain }: Runtime, { caller, signal }: Call, timeoutMs?: number): CallWatch {
  const watch = drain.watch(signal, timeoutMs);
  const { expiresAt = Infinity, isRevoked } = caller;
  let lapsed = false;
  let timer: NodeJS.Timeout | undefined;

  function lapse(): void {
    lapsed = true;
    watch.abort();
  }

  function check(): void {
    const left = expiresAt - Date.now();
    if (left <= 0) lapse();
    else timer = setTimeout(check, Math.min(left, isRevoked ? REVOCATION_POLL_MS : MAX_TIMER_MS));
    // While Redis is away there is no telling, and nothing to read either.
    isRevoked?.().then(
      (revoked) => revoked && lapse(),
      () => {},
    );
  }

  if (isRevoked || expiresAt !== Infinity) check();
  return {
    signal: watch.signal,
    lapsed: () => lapsed,
    stop(): void {
      clearTimeout(timer);
      watch.stop();
    },
  };
}
