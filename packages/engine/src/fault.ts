import { describeIssues } from "@longhaul/protocol";
import type { z } from "zod";

export type FaultCode = "agent_misuse" | "limit_exceeded" | "unstorable_value" | "invalid_output" | "unknown_skill";

/**
 * The executor broke one of the engine's rules. That fails the task at once: it never reaches the executor's `catch`,
 * which could only hide it. The message names the place and the fix.
 */
export class Fault extends Error {
  override readonly name: string = "Fault";
  readonly code: FaultCode;

  constructor(code: FaultCode, message: string) {
    super(message);
    this.code = code;
  }
}

export const quote = (name: string): string => JSON.stringify(name);

/** Checks an argument that an executor passed, which may come from plain JavaScript. */
export function checked<Value>(schema: z.ZodType<Value>, argument: unknown, what: string): Value {
  const result = schema.safeParse(argument);
  if (result.success) return result.data;
  throw new Fault("agent_misuse", `${what} is not valid: ${describeIssues(result.error)}.`);
}
