import type { JsonObject } from "@longhaul/protocol";
import type { DetachedSending } from "@longhaul/task";

/** The metadata of the request that a call sends. `more` goes under `longhaul`. */
export function callMetadata({ parent, route }: DetachedSending, more: JsonObject = {}): JsonObject {
  return {
    ...(route.skill !== undefined && { skill: route.skill }),
    longhaul: { callDepth: (parent.depth ?? 0) + 1, ...more },
  };
}
