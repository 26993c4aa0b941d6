import { messageOf } from "@longhaul/platform";
import { type Part, partSchema } from "@longhaul/protocol";
import { z } from "zod";
import { checked, Fault } from "./fault.ts";
import { inMebibytes, MAX_WRITE_BYTES } from "./limits.ts";

const partsSchema: z.ZodType<Part[]> = z.array(partSchema).min(1);

export interface SizedParts {
  parts: Part[];
  bytes: number;
}

/** Turns what an executor gave into parts that no later change of its objects can reach. */
export function toParts(content: unknown, what: string): SizedParts {
  const isText = typeof content === "string";
  const json = isText ? content : toJson(Array.isArray(content) ? content : [content], what);
  const bytes = Buffer.byteLength(json);
  if (bytes > MAX_WRITE_BYTES) {
    throw new Fault(
      "limit_exceeded",
      `${what} has ${inMebibytes(bytes)}, and the limit is ${inMebibytes(MAX_WRITE_BYTES)}. Write it in pieces, or as a file with ctx.files.write.`,
    );
  }
  return { parts: isText ? [{ text: content }] : checked(partsSchema, JSON.parse(json), what), bytes };
}

export function toJson(value: unknown, what: string): string {
  try {
    return JSON.stringify(value, refuseSilentLoss);
  } catch (error) {
    throw new Fault(
      "unstorable_value",
      `${what} cannot be sent as JSON: ${messageOf(error)}. Convert it to plain JSON values first.`,
    );
  }
}

/** JSON would write each of these as `{}`, or leave it out. */
function refuseSilentLoss(key: string, value: unknown): unknown {
  if (!(value instanceof Map || value instanceof Set || value instanceof Promise || value instanceof Function))
    return value;
  throw new TypeError(`${JSON.stringify(key)} is a ${value.constructor.name}`);
}
