import type { JsonObject } from "@longhaul/protocol";
import { z } from "zod";

/**
 * The JSON Schema that callers see and gateways check. It must never refuse what the zod schema accepts, so it leaves
 * out what JSON Schema cannot say. The worker checks the rest with the zod schema itself.
 */
export function toJsonSchema(schema: z.ZodType, io: "input" | "output"): JsonObject {
  const document = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => {
      if (dependsOnMoreThanItsPattern(zodSchema)) {
        for (const keyword of ["pattern", "allOf", "format", "minLength", "maxLength"]) delete jsonSchema[keyword];
      }
    },
  });
  return JSON.parse(JSON.stringify(document));
}

/** A JSON Schema pattern has no flags, and cannot trim a string or change its case first. */
function dependsOnMoreThanItsPattern(schema: z.core.$ZodTypes): boolean {
  const { type, checks = [] } = schema._zod.def;
  return (
    type === "string" &&
    checks.some(
      ({ _zod: { def } }) =>
        def.check === "overwrite" || ("pattern" in def && def.pattern instanceof RegExp && def.pattern.flags !== ""),
    )
  );
}
