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

const NAMES = new Map<z.core.$ZodType, string>(Object.entries(NAMED).map(([name, schema]) => [schema, name]));

/** Adds the names to the schemas' own metadata, which makes zod refer to those schemas. */
class MetadataWithNames extends z.core.$ZodRegistry<z.core.GlobalMeta> {
  override get(schema: z.core.$ZodType): z.core.GlobalMeta | undefined {
    const id = NAMES.get(schema);
    return id ? { ...z.globalRegistry.get(schema), id } : z.globalRegistry.get(schema);
  }
}

function referenceTo(name: string): string | undefined {
  return Object.hasOwn(NAMED, name) ? `#/components/schemas/${name}` : undefined;
}

/**
 * Schemas are read from their input side, which is the wire: an object stays open to the fields of later releases. A
 * part that contains itself and has no name, such as `z.json()`, takes anything.
 */
function convert(schema: z.ZodType): JsonObject & { $defs?: Record<string, JsonObject> } {
  const converted = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    metadata: new MetadataWithNames(),
    // zod counts a field that is preprocessed and then transformed as optional, so each field is asked.
    override({ zodSchema: { _zod }, jsonSchema }): void {
      if (_zod.def.type !== "object") return;
      const required = Object.entries(_zod.def.shape).filter(([, field]) => !z.safeParse(field, undefined).success);
      if (required.length > 0) jsonSchema.required = required.map(([name]) => name);
    },
  });
  return JSON.parse(
    JSON.stringify(converted, (key, value) =>
      key === "$ref" ? referenceTo(String(value).replace("#/$defs/", "")) : value,
    ),
  );
}

export function namedSchemas(): Record<string, JsonObject> {
  const { $defs = {} } = convert(z.object(NAMED));
  return Object.fromEntries(Object.entries($defs).filter(([name]) => referenceTo(name)));
}

/** A reference to the schema if it has a name, or else the schema itself. */
export function jsonSchemaOf(schema: z.ZodType): JsonObject {
  const reference = referenceTo(NAMES.get(schema) ?? "");
  if (reference) return { $ref: reference };
  const { $schema: _dialect, $defs: _named, ...inline } = convert(schema);
  return inline;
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
