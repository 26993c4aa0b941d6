import { type SecuritySchemes, v03Json } from "@longhaul/protocol";
import { ADMIN_ROUTES } from "../admin-routes.ts";
import { a2aEndpoints } from "./a2a-endpoints.ts";
import { adminEndpoints } from "./admin-endpoints.ts";
import { callbackEndpoint } from "./callback-endpoint.ts";
import { discoveryEndpoints } from "./discovery-endpoints.ts";
import { HEADERS, toOperation } from "./endpoint.ts";
import { fileEndpoints } from "./file-endpoints.ts";
import { namedSchemas } from "./json-schemas.ts";

const DESCRIPTION = `Durable tasks for A2A agents: the HTTP+JSON binding of A2A 1.0 and 0.3, the operator API and callbacks.

An agent's base URL also takes A2A's JSON-RPC binding, by POST. Requests follow ProtoJSON, so \`snake_case\` names and
enums as numbers work too. In 1.0, a tenant can stand in the path, as in \`/agents/{agent}/{tenant}/tasks\`.`;

/** The OpenAPI document, all but its `servers`. */
export function openApiDocument(version: string, { oidc: _, ...declared }: SecuritySchemes = {}): object {
  // Without `oidc`, for which the docs page would have to ask another origin. `bearer` takes the same tokens.
  const schemes = v03Json.encodeSecuritySchemes(declared);
  const endpoints = [
    ...discoveryEndpoints(),
    ...adminEndpoints(ADMIN_ROUTES),
    callbackEndpoint(),
    ...fileEndpoints(),
    ...a2aEndpoints(),
  ];
  const paths: Record<string, object> = {};
  for (const endpoint of endpoints) {
    paths[endpoint.path] = { ...paths[endpoint.path], [endpoint.method.toLowerCase()]: toOperation(endpoint) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Longhaul", version, description: DESCRIPTION },
    tags: [...new Set(endpoints.map(({ tag }) => tag))].map((name) => ({ name })),
    security: Object.keys(schemes).map((name) => ({ [name]: [] })),
    paths,
    components: {
      schemas: namedSchemas(),
      parameters: HEADERS,
      securitySchemes: schemes,
    },
  };
}
