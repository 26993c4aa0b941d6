import { createHash } from "node:crypto";

/** `name` is the step's full name. */
export function idempotencyKey(seed: string, name: string): string {
  return createHash("sha256")
    .update(JSON.stringify([seed, name]))
    .digest("hex")
    .slice(0, 32);
}
