import { CallError, type RecordedError, StepError, WaitTimeoutError } from "@longhaul/agent";
import { messageOf } from "@longhaul/infra";
import type { Message, Part } from "@longhaul/protocol";
import type { Failure } from "@longhaul/task";
import { isFatal } from "./error-fields.ts";
import { Fault, quote } from "./fault.ts";

const MAX_DETAIL_LENGTH = 16_000;

/** How an executor ended. One that only waits has no outcome. */
export type Outcome =
  | { type: "complete"; message?: Part[]; isReply?: boolean }
  | { type: "reject"; reason: Part[] }
  | { type: "cancel"; reason: Part[] }
  | { type: "fail"; failure: Failure; message: string; stack?: string; thrown: unknown }
  /** With no input, the task's first message stays its input. */
  | { type: "restart"; input?: Message }
  | { type: "hand-over" };

const CAUSES: Record<RecordedError["kind"], string> = {
  network: "a network error",
  "rate-limit": "a rate limit",
  timeout: "a timeout",
  logic: "an error that a retry cannot fix",
  other: "an error",
};

/** An error's own message may hold secrets, so callers get it only where it was written for them, or in debug mode. */
export function failure(thrown: unknown, debug: boolean): Outcome {
  const forCaller = describe(thrown);
  const message = messageOf(thrown).slice(0, MAX_DETAIL_LENGTH);
  const stack = thrown instanceof Error ? thrown.stack?.slice(0, MAX_DETAIL_LENGTH) : undefined;
  const shown = forCaller.message.slice(0, MAX_DETAIL_LENGTH) + (debug ? `\n\n${stack ?? message}` : "");
  return { type: "fail", failure: { ...forCaller, message: shown }, message, stack, thrown };
}

function describe(thrown: unknown): Failure {
  if (thrown instanceof Fault) return { code: thrown.code, message: thrown.message };
  if (isFatal(thrown)) return { code: String(thrown.code), message: thrown.message, source: sourceOf(thrown.cause) };
  if (thrown instanceof WaitTimeoutError)
    return { code: "wait_timed_out", message: thrown.message, source: thrown.wait };
  if (thrown instanceof CallError) return { code: "call_failed", message: describeCall(thrown), source: thrown.call };
  if (!(thrown instanceof StepError)) {
    const source = thrown instanceof Error ? sourceOf(thrown.cause) : undefined;
    return { code: "agent_error", message: "The agent failed with an unexpected error.", source };
  }

  const { step, attempts, cause } = thrown;
  // Longhaul 0.1 recorded only the name.
  if (cause.fatal || cause.name === "FatalError")
    return { code: cause.code ?? "fatal_error", message: cause.message, source: step };
  const tries = attempts === 1 ? "" : ` after ${attempts} attempts`;
  return {
    code: "step_failed",
    message: `The step ${quote(step)} failed${tries}, with ${CAUSES[cause.kind]}.`,
    source: step,
  };
}

/** What a called agent says is written for callers. A network error may name an address, and is not. */
function describeCall({ call, code, agent, message }: CallError): string {
  return `The call ${quote(call)} failed. ${code === "unreachable" ? `The agent ${agent} could not be reached.` : message}`;
}

function sourceOf(cause: unknown): string | undefined {
  if (cause instanceof StepError) return cause.step;
  if (cause instanceof CallError) return cause.call;
  return cause instanceof WaitTimeoutError ? cause.wait : undefined;
}
