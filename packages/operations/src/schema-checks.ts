// Checks what callers and operators send against the JSON Schemas that agents declare. With no schema, anything fits.
import { checkerFor, readInput, readValue } from "@longhaul/agent";
import { A2AError, type Json, type JsonObject, type Message } from "@longhaul/protocol";
import type { Wait } from "@longhaul/task";

/** Why the value does not fit the schema. Undefined if it fits. */
export function schemaProblem(value: unknown, schema: JsonObject | undefined): string | undefined {
  const reading = schema && readValue(value, checkerFor(schema));
  return reading && !reading.ok ? reading.problem : undefined;
}

/** Throws INVALID_PARAMS unless the message's data or text fits. `refusal` starts the error's sentence. */
export function checkFits(message: Message, schema: JsonObject | undefined, refusal: string): void {
  const reading = schema && readInput(message, checkerFor(schema));
  if (reading && !reading.ok) throw new A2AError("INVALID_PARAMS", `${refusal}: ${reading.problem}`);
}

export function checkApprovalData({ name, schema }: Wait, data: Json | undefined): void {
  const problem = schemaProblem(data, schema);
  if (problem === undefined) return;
  throw new A2AError("INVALID_PARAMS", `data does not fit the approval ${JSON.stringify(name)}: ${problem}`);
}
