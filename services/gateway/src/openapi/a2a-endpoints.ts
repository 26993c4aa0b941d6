import { REST_ROUTES, type RestRoute } from "@longhaul/http";
import * as protocol from "@longhaul/protocol";
import { type Dialect, type JsonObject, type OperationName, v1Dialect, v03Proto } from "@longhaul/protocol";
import { z } from "zod";
import { type Answer, type Endpoint, jsonAnswer } from "./endpoint.ts";
import { jsonRpcErrorSchema, statusErrorSchema } from "./error-schemas.ts";
import { fieldsOf, jsonSchemaOf, objectOf } from "./json-schemas.ts";

type Prose = Pick<Endpoint, "summary" | "description" | "headers"> & { streams?: true };

const OPERATIONS: Record<OperationName, Prose> = {
  sendMessage: {
    summary: "Start a task, or answer one",
    description:
      "Blocks until the task ends or needs its caller. `metadata.skill` names the skill, and `taskId` the task to answer. The same `messageId` and content again is the same request.",
    headers: ["extensions", "idempotencyKey", "prefer"],
  },
  sendStreamingMessage: {
    summary: "Send a message and follow the task",
    description: "Gives the task, then each event, until the task ends or needs input.",
    headers: ["extensions", "idempotencyKey", "lastEventId"],
    streams: true,
  },
  getTask: { summary: "Read a task" },
  listTasks: { summary: "List your tasks, the latest change first" },
  cancelTask: { summary: "Cancel a task", headers: ["idempotencyKey"] },
  subscribeToTask: {
    summary: "Follow a task to its end",
    description: "Gives the task, then each later event. A task that has ended needs `Last-Event-ID`.",
    headers: ["lastEventId"],
    streams: true,
  },
  createTaskPushNotificationConfig: { summary: "Send a task's events to a webhook" },
  getTaskPushNotificationConfig: { summary: "Read a webhook" },
  listTaskPushNotificationConfigs: { summary: "List a task's webhooks" },
  deleteTaskPushNotificationConfig: { summary: "Delete a webhook" },
  getExtendedAgentCard: { summary: "Read the card that lists every skill" },
};

interface Version {
  dialect: Dialect;
  idSuffix: string;
  /** For an operation that streams, that of one event. */
  responses: Record<OperationName, z.ZodType>;
  error: z.ZodType;
  /** The bodies of a send and of a new webhook. */
  examples: { send: JsonObject; webhook: JsonObject };
}

const MESSAGE = { messageId: "example-1", role: "ROLE_USER" };
const PARTS = [{ text: "Hello" }];
const WEBHOOK = { url: "https://example.com/webhook", token: "a-secret-of-yours" };

const VERSIONS: Version[] = [
  {
    dialect: v1Dialect,
    idSuffix: "",
    responses: {
      sendMessage: protocol.sendMessageResponseSchema,
      sendStreamingMessage: protocol.streamResponseSchema,
      getTask: protocol.taskSchema,
      listTasks: protocol.listTasksResponseSchema,
      cancelTask: protocol.taskSchema,
      subscribeToTask: protocol.streamResponseSchema,
      createTaskPushNotificationConfig: protocol.taskPushNotificationConfigSchema,
      getTaskPushNotificationConfig: protocol.taskPushNotificationConfigSchema,
      listTaskPushNotificationConfigs: protocol.listTaskPushNotificationConfigsResponseSchema,
      deleteTaskPushNotificationConfig: z.object({}),
      getExtendedAgentCard: protocol.agentCardSchema,
    },
    error: statusErrorSchema,
    examples: { send: { message: { ...MESSAGE, parts: PARTS } }, webhook: WEBHOOK },
  },
  {
    dialect: v03Proto.dialect,
    idSuffix: "V03",
    responses: {
      sendMessage: v03Proto.eventSchema,
      sendStreamingMessage: v03Proto.eventSchema,
      getTask: v03Proto.taskSchema,
      listTasks: z.array(v03Proto.taskSchema),
      cancelTask: v03Proto.taskSchema,
      subscribeToTask: v03Proto.eventSchema,
      createTaskPushNotificationConfig: v03Proto.pushConfigSchema,
      getTaskPushNotificationConfig: v03Proto.pushConfigSchema,
      listTaskPushNotificationConfigs: z.object({
        configs: z.array(v03Proto.pushConfigSchema),
        nextPageToken: z.string().optional(),
      }),
      deleteTaskPushNotificationConfig: z.object({}),
      getExtendedAgentCard: z.looseObject({ name: z.string(), url: z.string() }).describe("An AgentCard of 0.3."),
    },
    error: jsonRpcErrorSchema,
    examples: {
      send: { message: { ...MESSAGE, content: PARTS } },
      webhook: { config: { pushNotificationConfig: WEBHOOK } },
    },
  },
];

const BASES = [
  { path: "/agents/{agent}", idSuffix: "", tagSuffix: "" },
  { path: "/a2a", idSuffix: "OfDefaultAgent", tagSuffix: ", default agent" },
];

/** The REST binding. Each path of 1.0 also exists below `/{tenant}`, which the `tenant` field says as well. */
export function a2aEndpoints(): Endpoint[] {
  const belowBase = VERSIONS.flatMap((version) =>
    REST_ROUTES[version.dialect.version]
      .filter(({ path }) => !path.startsWith("/{tenant}"))
      .flatMap((route) =>
        Object.entries(route.operations).flatMap(([method, name]) =>
          name ? describe(version, route, method, name) : [],
        ),
      ),
  );
  return BASES.flatMap((base) =>
    belowBase.map((endpoint) => ({
      ...endpoint,
      path: base.path + endpoint.path,
      id: endpoint.id + base.idSuffix,
      tag: endpoint.tag + base.tagSuffix,
    })),
  );
}

function describe(version: Version, route: RestRoute, method: string, name: OperationName): Endpoint {
  const { dialect, responses, error, examples } = version;
  const { streams, ...prose } = OPERATIONS[name];
  // Given no fields, a route makes only those that it takes from its path.
  const fromPath = route.request({ tenant: "", taskId: "", configId: "" }, {});
  const fields = fieldsOf(dialect.operations[name]?.request).filter(
    (field) => typeof fromPath[field.name] !== "string",
  );
  const example = name === "createTaskPushNotificationConfig" ? examples.webhook : examples.send;
  const secondMethod = method === "POST" && route.operations.GET === name;
  return {
    ...prose,
    method,
    path: route.path,
    id: `${name}${secondMethod ? "ByPost" : ""}${version.idSuffix}`,
    tag: `A2A ${dialect.version}`,
    ...(method !== "POST" ? { query: fields } : fields.length > 0 && { body: { schema: objectOf(fields), example } }),
    responses: streams ? streamAnswers(responses[name]) : { 200: jsonAnswer("Done.", responses[name]) },
    error,
  };
}

function streamAnswers(event: z.ZodType): Record<string, Answer> {
  return {
    200: {
      description:
        "Server-Sent Events. The schema is that of each frame's `data`, and its `id` is the event's number. A stream that must end early ends with a frame named `error`.",
      content: { "text/event-stream": { schema: jsonSchemaOf(event) } },
    },
    204: { description: "Nothing follows `Last-Event-ID`, and nothing will." },
  };
}
