import type { JsonObject } from "@longhaul/protocol";
import { z } from "zod";

const compiled: WeakMap<JsonObject, z.ZodType> = new WeakMap();

/** A checker for a JSON Schema that a worker published. Where zod cannot build one, only the worker checks. */
export function checkerFor(jsonSchema: JsonObject): z.ZodType {
  let checker = compiled.get(jsonSchema);
  if (!checker) {
    try {
      checker = z.fromJSONSchema(jsonSchema);
    } catch {
      checker = z.unknown();
    }
    compiled.set(jsonSchema, checker);
  }
  return checker;
}
