import { RULES } from "@longhaul/operations";
import type { RouteDescription } from "../admin-route.ts";
import { type Answer, type Endpoint, jsonAnswer } from "./endpoint.ts";
import { fieldsOf, jsonSchemaOf } from "./json-schemas.ts";

const ADMIN_TAG = "Operator API";

export function adminEndpoints(routes: RouteDescription[]): Endpoint[] {
  return routes.map((route) => {
    const { method, rule, summary, description = "", params, query, body, status = 200 } = route;
    const path = route.path.replace(/:(\w+)(\{[^/]*\})?/g, "{$1}");
    const sharesRule = routes.some((other) => other !== route && other.rule === rule);
    return {
      method,
      path,
      id: camelCase(sharesRule ? `${method.toLowerCase()} ${path}` : rule),
      tag: ADMIN_TAG,
      summary,
      description: `${description} Needs the role \`${RULES[rule].role}\`.`.trim(),
      pathFields: fieldsOf(params),
      query: fieldsOf(query),
      headers: RULES[rule].writes ? ["idempotencyKey"] : [],
      body: body && { schema: jsonSchemaOf(body) },
      responses: { [status]: answerOf(route) },
    };
  });
}

function answerOf({ response }: RouteDescription): Answer {
  if (!Array.isArray(response)) return jsonAnswer("Done.", response);
  return { description: "Done.", content: Object.fromEntries(response.map((type) => [type, {}])) };
}

function camelCase(words: string): string {
  return words.replace(/\W+(\w?)/g, (_, first: string) => first.toUpperCase());
}
