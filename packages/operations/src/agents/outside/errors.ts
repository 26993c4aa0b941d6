import type { AgentErrorCode } from "@longhaul/client";

/** These say nothing about the request, and that the agent is of no use for now. */
const DOWN: AgentErrorCode[] = [
  "NETWORK",
  "TIMEOUT",
  "UNAVAILABLE",
  "INTERNAL",
  "STREAM_LOST",
  "INVALID_AGENT_RESPONSE",
  "AGENT_NOT_FOUND",
  "UNAUTHENTICATED",
  "VERSION_NOT_SUPPORTED",
];

/** A request to an outside agent failed. It holds no credential, so it may be logged and stored. */
export class OutsideError extends Error {
  override readonly name: string = "OutsideError";
  readonly code: AgentErrorCode;
  readonly retryAfterMs: number | undefined;

  constructor(code: AgentErrorCode, message: string, retryAfterMs?: number) {
    super(message);
    this.code = code;
    this.retryAfterMs = retryAfterMs;
  }

  /** Whether it counts against the agent's health. */
  get isDown(): boolean {
    return DOWN.includes(this.code);
  }

  /** Whether the same request may succeed later. */
  get isTransient(): boolean {
    return this.isDown || this.code === "RATE_LIMITED";
  }

  /** Where a step's retry policy looks for `Retry-After`. */
  get headers(): Record<string, string> {
    return this.retryAfterMs === undefined ? {} : { "retry-after-ms": String(this.retryAfterMs) };
  }
}
