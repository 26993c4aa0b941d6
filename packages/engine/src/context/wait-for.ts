import {
  type ApprovalOptions,
  type Content,
  durationSchema,
  type Reading,
  toJsonSchema,
  WaitTimeoutError,
} from "@longhaul/agent";
import type { WaitKind, WaitOutcome } from "@longhaul/lifecycle";
import { MAX_ID_LENGTH } from "@longhaul/protocol";
import { z } from "zod";
import { toParts } from "../content.ts";
import { checked, Fault, quote } from "../fault.ts";
import type { Replay } from "../replay.ts";
import { changedKind } from "../waits.ts";

export type Options<Data> = ApprovalOptions & { schema?: z.ZodType<Data> };

interface Asking<Data, Value> {
  kind: WaitKind;
  name: string;
  prompt?: Content;
  token?: string;
  options: Options<Data> | undefined;
  /** Undefined for an outcome that belongs to another kind of wait. */
  read: (outcome: WaitOutcome) => Reading<Value> | undefined;
}

const optionsSchema = z
  .strictObject({
    timeout: durationSchema.optional(),
    schema: z.instanceof(z.ZodType, { error: "expected a zod 4 schema" }).optional(),
    role: z.string().min(1).max(MAX_ID_LENGTH).optional(),
  })
  .prefault({});

/**
 * The gateway refuses what the JSON Schema rules out. What only the zod schema can see, such as a refinement, gets this
 * far; then the wait opens again, with the reason.
 */
export function waitFor<Data, Value>(
  replay: Replay,
  { kind, prompt: content, token, read, ...asking }: Asking<Data, Value>,
): Promise<Value> {
  return replay.guard(async (frame) => {
    const name = replay.names.take(frame, "wait", asking.name);
    const options = checked(optionsSchema, asking.options, `An option of the wait ${quote(name)}`);
    if (options.role !== undefined && kind !== "approval") {
      throw new Fault("agent_misuse", `The wait ${quote(name)} has a role, which only an approval can require.`);
    }
    const schema = options.schema && toJsonSchema(options.schema, "input");
    const parts =
      kind === "message" || kind === "callback" ? [] : toParts(content, `The prompt of ${quote(name)}`).parts;

    for (let round = 1, prompt = parts; ; round++) {
      const request = {
        name: round === 1 ? name : `${name}#${round}`,
        kind,
        prompt,
        schema,
        token,
        role: options.role,
        timeoutMs: options.timeout,
      };
      const outcome = await replay.waits.wait(frame.lifetime, request);
      if (outcome.type === "expired") throw new WaitTimeoutError(request.name);
      const reading = read(outcome);
      if (!reading) throw changedKind(name);
      if (reading.ok) return reading.value;
      prompt = [{ text: `That answer does not fit: ${reading.problem}.` }, ...parts];
    }
  });
}
