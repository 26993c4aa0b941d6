import { messageOf } from "@longhaul/platform";
import { DevalueError, parse, stringify } from "devalue";
import { Fault } from "./fault.ts";
import { inMebibytes, MAX_RESULT_BYTES } from "./limits.ts";

// A Buffer would otherwise come back as a plain Uint8Array.
const REDUCERS = { Buffer: (value: unknown): unknown => Buffer.isBuffer(value) && [value.toString("base64")] };
const REVIVERS = { Buffer: ([base64]: [string]): Buffer => Buffer.from(base64, "base64") };

/** Serialises a step's result. `source` starts the sentence that tells the author what is wrong with it. */
export function encodeValue(value: unknown, source: string, limit: number = MAX_RESULT_BYTES): string {
  let encoded: string;
  try {
    // A lone surrogate would not survive the way to Redis.
    encoded = stringify(value, REDUCERS).replace(/\p{Surrogate}/gu, (half) => JSON.stringify(half).slice(1, -1));
  } catch (error) {
    const where = error instanceof DevalueError && error.path ? ` at ${error.path}` : "";
    throw new Fault(
      "unstorable_value",
      `${source} a value that cannot be stored${where} (${messageOf(error)}). Use plain data: JSON values, Date, Map, Set, BigInt, URL and byte arrays.`,
    );
  }
  const bytes = Buffer.byteLength(encoded);
  if (bytes > limit) {
    throw new Fault(
      "limit_exceeded",
      `${source} ${inMebibytes(bytes)}, and the limit is ${inMebibytes(limit)}. Store the data with ctx.files.write, and pass on the file.`,
    );
  }
  return encoded;
}

export function decodeValue<Value>(encoded: string): Value {
  return parse(encoded, REVIVERS);
}
