import { messageOf } from "@longhaul/infra";
import { type Json, type Part, partSchema, toJsonValue } from "@longhaul/protocol";
import { z } from "zod";
import { checked, Fault } from "./fault.ts";
import { inMebibytes, MAX_WRITE_BYTES } from "./limits.ts";

const partsSchema: z.ZodType<Part[]> = z.array(partSchema).min(1);

export interface SizedParts {
  parts: Part[];
  bytes: number;
}

/** The fast path of `toParts`, which needs no text for an error. Undefined unless it is a string within the limit. */
export function textToParts(content: unknown): SizedParts | undefined {
  if (typeof content !== "string") return undefined;
  const bytes = Buffer.byteLength(content);
  return bytes <= MAX_WRITE_BYTES ? { parts: [{ text: content }], bytes } : undefined;
}

/** Turns what an executor gave into parts that no later change of its objects can reach. */
export function toParts(content: unknown, what: string): SizedParts {
  const isText = typeof content === "string";
  const json = isText ? content : toJson(content, what);
  const list = Array.isArray(json) ? json : [json];
  const bytes = Buffer.byteLength(isText ? content : JSON.stringify(list));
  if (bytes > MAX_WRITE_BYTES) {
    throw new Fault(
      "limit_exceeded",
      `${what} has ${inMebibytes(bytes)}, and the limit is ${inMebibytes(MAX_WRITE_BYTES)}. Write it in pieces, or as a file with ctx.files.write.`,
    );
  }
  return { parts: isText ? [{ text: content }] : checked(partsSchema, list, what), bytes };
}

export function toJson(value: unknown, what: string): Json {
  try {
    return toJsonValue(value);
  } catch (error) {
    throw new Fault(
      "unstorable_value",
      `${what} cannot be sent as JSON: ${messageOf(error)}. Convert it to plain JSON values first.`,
    );
  }
}
