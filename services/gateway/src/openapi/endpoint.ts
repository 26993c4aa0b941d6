import { type JsonObject, MAX_ID_LENGTH } from "@longhaul/protocol";
import type { z } from "zod";
import { statusErrorSchema } from "./error-schemas.ts";
import { type Field, jsonSchemaOf } from "./json-schemas.ts";

/** One method on one path. */
export interface Endpoint {
  method: string;
  /** With variables as `{name}`. */
  path: string;
  id: string;
  tag: string;
  summary: string;
  description?: string;
  /** It needs no credential. */
  open?: boolean;
  /** Path variables that are not listed here are any text. */
  pathFields?: Field[];
  query?: Field[];
  headers?: (keyof typeof HEADERS)[];
  body?: { schema: JsonObject; example?: JsonObject } | "bytes";
  /** By status. */
  responses: Record<string, Answer>;
  /** Default: a google.rpc.Status. */
  error?: z.ZodType;
}

export interface Answer {
  description: string;
  /** By media type. */
  content?: Record<string, { schema?: JsonObject }>;
}

export const HEADERS = {
  version: header("A2A-Version", "The card of 1.0, or else that of 0.3.", { type: "string", examples: ["1.0"] }),
  extensions: header("A2A-Extensions", "The URIs of the extensions to use, separated by commas."),
  idempotencyKey: header("Idempotency-Key", "A request that is sent again with the same key takes effect once.", {
    type: "string",
    maxLength: MAX_ID_LENGTH,
  }),
  lastEventId: header("Last-Event-ID", "Get exactly the events after this one. 0 gives them all.", {
    type: "integer",
    minimum: 0,
  }),
  range: header("Range", "One range of bytes, such as `bytes=0-1023`."),
  prefer: header("Prefer", "`wait=SECONDS` ends a blocking send after that long, with the task as it stands."),
};

function header(name: string, description: string, schema: JsonObject = { type: "string" }): JsonObject {
  return { name, in: "header", description, schema };
}

export function jsonAnswer(description: string, schema: z.ZodType): Answer {
  return { description, content: { "application/json": { schema: jsonSchemaOf(schema) } } };
}

/** The endpoint as an OpenAPI Operation Object. */
export function toOperation(endpoint: Endpoint): object {
  const { path, id, tag, summary, description, open, pathFields = [], query = [], headers = [], body } = endpoint;
  const variables = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    required: true,
    schema: pathFields.find((field) => field.name === name)?.schema ?? { type: "string" },
  }));
  return {
    operationId: id,
    tags: [tag],
    summary,
    description,
    security: open ? [] : undefined,
    parameters: [
      ...variables.map((field) => ({ ...field, in: "path" })),
      ...query.map((field) => ({ ...field, in: "query", description: field.schema.description })),
      ...headers.map((name) => ({ $ref: `#/components/parameters/${name}` })),
    ],
    requestBody: body && toRequestBody(body),
    responses: {
      ...endpoint.responses,
      default: jsonAnswer("A refusal or a failure.", endpoint.error ?? statusErrorSchema),
    },
  };
}

/** A body that needs no field gets the example `{}`, or a page would fill in every option for its reader to send. */
function toRequestBody(body: NonNullable<Endpoint["body"]>): object {
  if (body === "bytes") return { required: true, content: { "application/octet-stream": {}, "*/*": {} } };
  const { schema, example } = body;
  const required = Array.isArray(schema.required) && schema.required.length > 0;
  return { required, content: { "application/json": { schema, example: required ? example : {} } } };
}
