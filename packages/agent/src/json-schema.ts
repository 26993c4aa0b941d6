import type { JsonObject } from "@longhaul/protocol";
import { z } from "zod";

const ANNOTATIONS: string[] = ["title", "description", "default", "examples"];

/**
 * The JSON Schema that callers see and gateways check. It must never refuse what the zod schema accepts, so it leaves
 * out what JSON Schema cannot say. The worker checks the rest with the zod schema itself.
 */
export function toJsonSchema(schema: z.ZodType, io: "input" | "output"): JsonObject {
  const document = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => {
      if (io === "output" || !acceptsMoreThanItSays(zodSchema)) return;
      const keepsType = zodSchema._zod.def.type === "string" && !zodSchema._zod.def.coerce;
      for (const keyword of Object.keys(jsonSchema)) {
        if (!ANNOTATIONS.includes(keyword) && !(keepsType && keyword === "type")) delete jsonSchema[keyword];
      }
    },
  });
  return JSON.parse(JSON.stringify(document));
}

/** JSON Schema cannot coerce, preprocess, catch, trim or change case first, and its patterns have no flags. */
function acceptsMoreThanItSays({ _zod: { def } }: z.core.$ZodTypes): boolean {
  if (def.type === "catch" || ("coerce" in def && def.coerce)) return true;
  if (def.type === "pipe") return def.in._zod.def.type === "transform";
  const hasFlags = (check: object): boolean =>
    "pattern" in check && check.pattern instanceof RegExp && check.pattern.flags !== "";
  return (
    def.type === "string" && (def.checks ?? []).some(({ _zod }) => _zod.def.check === "overwrite" || hasFlags(_zod.def))
  );
}
