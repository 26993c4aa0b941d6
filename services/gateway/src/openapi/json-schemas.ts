import { taskDetailsSchema } from "@longhaul/operations";
import * as protocol from "@longhaul/protocol";
import { isJsonObject, type JsonObject, v03Proto } from "@longhaul/protocol";
import { z } from "zod";
import { jsonRpcErrorSchema, statusErrorSchema } from "./error-schemas.ts";

/** The schemas that the document holds once, under a name, and refers to elsewhere. */
const NAMED: Record<string, z.ZodType> = {
  AgentCard: protocol.agentCardSchema,
  Artifact: protocol.artifactSchema,
  Message: protocol.messageSchema,
  Part: protocol.partSchema,
  StreamResponse: protocol.streamResponseSchema,
  Task: protocol.taskSchema,
  TaskArtifactUpdateEvent: protocol.taskArtifactUpdateEventSchema,
  TaskPushNotificationConfig: protocol.taskPushNotificationConfigSchema,
  TaskStatus: protocol.taskStatusSchema,
  TaskStatusUpdateEvent: protocol.taskStatusUpdateEventSchema,
  TaskDetails: taskDetailsSchema,
  Error: statusErrorSchema,
  JsonRpcError: jsonRpcErrorSchema,
  V03StreamResponse: v03Proto.eventSchema,
  V03Task: v03Proto.taskSchema,
  V03TaskPushNotificationConfig: v03Proto.pushConfigSchema,
};

const PREFIX = "#/components/schemas/";

/**
 * Schemas are read from their input side, which is the wire: an object stays open to the fields of later releases. A
 * part that contains itself and has no name, such as `z.json()`, takes anything.
 */
function convert(schemas: Record<string, z.ZodType>): Record<string, JsonObject> {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(schemas)) registry.add(schema, { id });
  const converted = z.toJSONSchema(registry, { io: "input", unrepresentable: "any", uri: (id) => PREFIX + id });
  return JSON.parse(
    JSON.stringify(converted.schemas, (key, value) => {
      const unnamed = key === "$ref" && !Object.hasOwn(schemas, String(value).slice(PREFIX.length));
      return unnamed || key === "$schema" || key === "$id" || key === "__shared" ? undefined : value;
    }),
  );
}

export function namedSchemas(): Record<string, JsonObject> {
  return convert(NAMED);
}

/** A reference to the schema if it has a name, or else the schema itself. */
export function jsonSchemaOf(schema: z.ZodType): JsonObject {
  const name = Object.keys(NAMED).find((key) => NAMED[key] === schema);
  return name ? { $ref: PREFIX + name } : (convert({ ...NAMED, inline: schema }).inline ?? {});
}

export interface Field {
  name: string;
  required: boolean;
  schema: JsonObject;
}

/** The fields of an object schema. */
export function fieldsOf(schema: z.ZodType | undefined): Field[] {
  const { properties, required }: JsonObject = schema ? jsonSchemaOf(schema) : {};
  return Object.entries(isJsonObject(properties) ? properties : {}).map(([name, field]) => ({
    name,
    required: Array.isArray(required) && required.includes(name),
    schema: isJsonObject(field) ? field : {},
  }));
}

export function objectOf(fields: Field[]): JsonObject {
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
    required: fields.filter(({ required }) => required).map(({ name }) => name),
  };
}
