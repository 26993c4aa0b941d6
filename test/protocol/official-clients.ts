// The official clients of both versions behind one set of verbs. Each finds its transport on the agent's card.
import { randomUUID } from "node:crypto";
import * as sdk1 from "@a2a-js/sdk";
import * as client1 from "@a2a-js/sdk/client";
import * as grpc1 from "@a2a-js/sdk/client/grpc";
import * as client03 from "a2a-sdk-0.3/client";
import * as grpc03 from "a2a-sdk-0.3/client/grpc";

export const WAYS = ["1.0", "0.3"].flatMap((version) =>
  ["JSONRPC", "HTTP+JSON", "GRPC"].map((transport) => ({ version, transport, name: `${version} ${transport}` })),
);

function discover(sdk, grpc, transport: string, url: string) {
  const { JsonRpcTransportFactory, RestTransportFactory, ClientFactory } = sdk;
  const Factory = { JSONRPC: JsonRpcTransportFactory, "HTTP+JSON": RestTransportFactory, GRPC: grpc }[transport];
  return new ClientFactory({ transports: [new Factory()] }).createFromUrl(`${url}/`, ".well-known/agent-card.json");
}

async function* mapped(stream, view) {
  for await (const item of stream) yield view(item);
}

/** A task, message or event as `{ kind, id, state, text, said }`, from what a version calls them. */
function viewer({ kindOf, stateOf, textOf }) {
  const join = (parts) => parts?.map(textOf).join("");
  return (result) => {
    const [kind, value] = kindOf(result);
    return {
      kind,
      id: value.id ?? value.taskId,
      contextId: value.contextId,
      state: value.status && stateOf(value.status.state),
      said: join((value.status?.message ?? value).parts),
      text: join((value.artifacts ?? [value.artifact ?? []].flat()).flatMap(({ parts }) => parts)),
      historyLength: value.history?.length ?? 0,
      native: value,
    };
  };
}

async function connect1(url: string, transport: string) {
  const client = await discover(client1, grpc1.GrpcTransportFactory, transport, url);
  const view = viewer({
    kindOf: (result) =>
      result.payload ? [result.payload.$case, result.payload.value] : [result.messageId ? "message" : "task", result],
    stateOf: (state) => sdk1.taskStateToJSON(state).replace("TASK_STATE_", "").toLowerCase().replace("_", "-"),
    textOf: ({ content }) => (content.$case === "text" ? content.value : ""),
  });
  const request = (text, { blocking = true, webhook, file, ...fields } = {}) =>
    sdk1.SendMessageRequest.fromJSON({
      message: {
        messageId: randomUUID(),
        role: "ROLE_USER",
        parts: [file ? { raw: file.toString("base64"), mediaType: "image/png" } : { text }],
        ...fields,
      },
      configuration: { returnImmediately: !blocking, taskPushNotificationConfig: webhook },
    });
  const config = (fields) => sdk1.TaskPushNotificationConfig.fromJSON(fields);
  return {
    send: async (text, fields, options) => view(await client.sendMessage(request(text, fields), options)),
    stream: (text, fields, options) => mapped(client.sendMessageStream(request(text, fields), options), view),
    subscribe: (id, options) => mapped(client.resubscribeTask({ tenant: "", id }, options), view),
    get: async (id, historyLength) => view(await client.getTask({ tenant: "", id, historyLength })),
    cancel: async (id) => view(await client.cancelTask({ tenant: "", id })),
    list: (filters) => client.listTasks(sdk1.ListTasksRequest.fromJSON(filters)),
    extendedCard: () => client.getAgentCard(),
    fileOf: (task) => Buffer.from(task.native.artifacts[0].parts[0].content.value),
    linkOf: (task) => task.native.artifacts[0].parts[0].content.value,
    setWebhook: (taskId, webhook) => client.createTaskPushNotificationConfig(config({ taskId, ...webhook })),
    getWebhook: (taskId, id) => client.getTaskPushNotificationConfig({ tenant: "", taskId, id }),
    listWebhooks: async (taskId) =>
      (await client.listTaskPushNotificationConfig({ tenant: "", taskId, pageSize: 0, pageToken: "" })).configs,
    deleteWebhook: (taskId, id) => client.deleteTaskPushNotificationConfig({ tenant: "", taskId, id }),
  };
}

async function connect03(url: string, transport: string) {
  const client = await discover(client03, grpc03.GrpcTransportFactory, transport, url);
  const view = viewer({
    kindOf: (result) => [result.kind.replace("-u", "U"), result],
    stateOf: (state) => state,
    textOf: ({ text }) => text ?? "",
  });
  const request = (text, { blocking = true, webhook, file, ...fields } = {}) => ({
    message: {
      kind: "message",
      messageId: randomUUID(),
      role: "user",
      parts: [
        file
          ? { kind: "file", file: { bytes: file.toString("base64"), mimeType: "image/png" } }
          : { kind: "text", text },
      ],
      ...fields,
    },
    configuration: { blocking, pushNotificationConfig: webhook },
  });
  const webhookOf = ({ pushNotificationConfig }) => pushNotificationConfig;
  return {
    send: async (text, fields, options) => view(await client.sendMessage(request(text, fields), options)),
    stream: (text, fields, options) => mapped(client.sendMessageStream(request(text, fields), options), view),
    subscribe: (id, options) => mapped(client.resubscribeTask({ id }, options), view),
    get: async (id, historyLength) => view(await client.getTask({ id, historyLength })),
    cancel: async (id) => view(await client.cancelTask({ id })),
    extendedCard: () => client.getAgentCard(),
    fileOf: (task) => Buffer.from(task.native.artifacts[0].parts[0].file.bytes, "base64"),
    linkOf: (task) => task.native.artifacts[0].parts[0].file.uri,
    setWebhook: (taskId, pushNotificationConfig) =>
      client.setTaskPushNotificationConfig({ taskId, pushNotificationConfig }).then(webhookOf),
    getWebhook: (id, pushNotificationConfigId) =>
      client.getTaskPushNotificationConfig({ id, pushNotificationConfigId }).then(webhookOf),
    listWebhooks: async (id) => (await client.listTaskPushNotificationConfig({ id })).map(webhookOf),
    deleteWebhook: (id, pushNotificationConfigId) =>
      client.deleteTaskPushNotificationConfig({ id, pushNotificationConfigId }),
  };
}

export function connect(url: string, { version, transport }: { version: string; transport: string }) {
  return (version === "1.0" ? connect1 : connect03)(url, transport);
}

export async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}
