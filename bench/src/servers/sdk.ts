// The work, on the official SDK's server. With DATABASE_URL, its tasks are kept in PostgreSQL.
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, type AgentExecutor, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { DatabaseTaskStore } from "@a2a-js/sdk/server/database";
import { jsonRpcHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import express from "express";
import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { readOrder } from "../orders.ts";

const { PORT: port, DATABASE_URL: connectionString } = process.env;

const executor: AgentExecutor = {
  async execute({ taskId, contextId, userMessage }, bus): Promise<void> {
    const status = (state: string): object => ({ state, timestamp: new Date().toISOString() });
    const move = (state: string): void =>
      bus.publish(
        AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: status(state) })),
      );
    const write = (text: string, append: boolean): void => {
      const update = { taskId, contextId, append, artifact: { artifactId: "output", parts: [{ text }] } };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
    };

    const task = Task.fromJSON({ id: taskId, contextId, status: status("TASK_STATE_SUBMITTED") });
    bus.publish(AgentEvent.task({ ...task, history: [userMessage] }));
    move("TASK_STATE_WORKING");
    const text = String(userMessage.parts[0]?.content?.value);
    const { verb, count } = readOrder(text);
    if (verb === "chunks") for (let index = 0; index < count; index++) write(`${index} `, index > 0);
    else write(text, false);
    move("TASK_STATE_COMPLETED");
    bus.finished();
  },
  cancelTask: () => Promise.reject(new Error("The benchmark cancels nothing.")),
};

const store = connectionString
  ? new DatabaseTaskStore(new Kysely({ dialect: new PostgresDialect({ pool: new pg.Pool({ connectionString }) }) }))
  : new InMemoryTaskStore();
const card = AgentCard.fromJSON({
  name: "bench",
  capabilities: { streaming: true },
  supportedInterfaces: [{ url: `http://127.0.0.1:${port}`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
});
const requestHandler = new DefaultRequestHandler(card, store, executor);

express()
  .use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
  .listen(Number(port), "127.0.0.1", () => console.log("listening"));
