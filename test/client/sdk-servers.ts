// One agent, served by the official SDK of each version.
import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import * as types from "@a2a-js/sdk";
import * as current from "@a2a-js/sdk/server";
import * as currentExpress from "@a2a-js/sdk/server/express";
import * as old from "a2a-sdk-0.3/server";
import * as oldExpress from "a2a-sdk-0.3/server/express";
import express from "express";
import { serve } from "./support.ts";

interface Voice {
  task(): void;
  status(state: string, text?: string): void;
  chunk(text: string, append: boolean): void;
  message(text: string): void;
}

async function act(text: string, isAnswer: boolean, say: Voice) {
  if (text === "direct") return say.message("just a message");
  say.task();
  say.status("working");
  if (isAnswer) say.chunk(text, true);
  else if (text === "ask") {
    say.chunk("colour: ", false);
    return say.status("input-required", "Which colour?");
  } else if (text === "fail") return say.status("failed", "Out of ink.");
  else if (text === "hang") return new Promise(() => {});
  else if (text === "brief") return say.status("completed", "No artifact.");
  else {
    for (let index = 0; index < Number(text); index++) {
      say.chunk(`${index} `, index > 0);
      await delay(15);
    }
  }
  say.status("completed");
}

function executor(textOf, voiceOf, onRun: () => void) {
  const voices = new Map<string, Voice>();
  return {
    async execute(context, bus) {
      onRun();
      const voice = voiceOf(context, bus);
      voices.set(context.taskId, voice);
      await act(textOf(context.userMessage.parts[0]), Boolean(context.task), voice);
      bus.finished();
    },
    async cancelTask(taskId: string) {
      voices.get(taskId)?.status("canceled");
    },
  };
}

function currentVoice({ taskId, contextId, task }, bus): Voice {
  const { AgentEvent } = current;
  const message = (text) => ({ messageId: randomUUID(), role: "ROLE_AGENT", contextId, parts: [{ text }] });
  return {
    task: () =>
      bus.publish(
        AgentEvent.task(
          task ?? types.Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_SUBMITTED" } }),
        ),
      ),
    status(name, text) {
      const state = `TASK_STATE_${name.toUpperCase().replace("-", "_")}`;
      const status = { state, message: text && message(text), timestamp: new Date().toISOString() };
      bus.publish(AgentEvent.statusUpdate(types.TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
    },
    chunk(text, append) {
      const update = { taskId, contextId, append, artifact: { artifactId: "a", parts: [{ text }] } };
      bus.publish(AgentEvent.artifactUpdate(types.TaskArtifactUpdateEvent.fromJSON(update)));
    },
    message: (text) => bus.publish(AgentEvent.message(types.Message.fromJSON(message(text)))),
  };
}

function oldVoice({ taskId, contextId, task }, bus): Voice {
  const parts = (text) => [{ kind: "text", text }];
  const message = (text) => ({
    kind: "message",
    messageId: randomUUID(),
    role: "agent",
    contextId,
    parts: parts(text),
  });
  return {
    task: () => task ?? bus.publish({ kind: "task", id: taskId, contextId, status: { state: "submitted" } }),
    status(state, text) {
      const status = { state, message: text && message(text), timestamp: new Date().toISOString() };
      bus.publish({ kind: "status-update", taskId, contextId, status, final: state !== "working" });
    },
    chunk(text, append) {
      const artifact = { artifactId: "a", parts: parts(text) };
      bus.publish({ kind: "artifact-update", taskId, contextId, append, artifact });
    },
    message: (text) => bus.publish(message(text)),
  };
}

/** A store that takes its time, as a database does. That is when a subscription and its snapshot disagree. */
function slow(store) {
  const load = store.load.bind(store);
  store.load = async (...args) => {
    await delay(3);
    const task = structuredClone(await load(...args));
    await delay(3);
    return task;
  };
  return store;
}

/** Answers a message that it has seen before with the task that this made. The SDK does not do so by itself. */
function rememberMessages(handler) {
  const send = handler.sendMessage.bind(handler);
  const sends = new Map();
  handler.sendMessage = (params, context) => {
    const { messageId } = params.message;
    if (!sends.has(messageId)) sends.set(messageId, send(params, context));
    return sends.get(messageId);
  };
}

/** `intercept` is Express middleware that sees each JSON-RPC request first. */
export async function startSdkAgent(version: "1.0" | "0.3", { streaming = true, remembers = false, intercept } = {}) {
  const app = express();
  if (intercept) app.use("/rpc", express.json(), intercept);
  const server = await serve(app);
  let runs = 0;
  const [rpc, rest] = [`${server.url}/rpc`, `${server.url}/rest`];
  const card = { name: "SDK", description: "Counts.", version: "1.0.0", capabilities: { streaming }, skills: [] };
  const handler =
    version === "1.0"
      ? new current.DefaultRequestHandler(
          types.AgentCard.fromJSON({
            ...card,
            supportedInterfaces: [
              { url: rpc, protocolBinding: "JSONRPC", protocolVersion: "1.0" },
              { url: rest, protocolBinding: "HTTP+JSON", protocolVersion: "1.0" },
            ],
          }),
          slow(new current.InMemoryTaskStore()),
          executor(
            (part) => part.content.value,
            currentVoice,
            () => runs++,
          ),
        )
      : new old.DefaultRequestHandler(
          {
            ...card,
            protocolVersion: "0.3.0",
            url: rpc,
            additionalInterfaces: [{ url: rest, transport: "HTTP+JSON" }],
          },
          slow(new old.InMemoryTaskStore()),
          executor(
            (part) => part.text,
            oldVoice,
            () => runs++,
          ),
        );
  if (remembers) rememberMessages(handler);
  const { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } =
    version === "1.0" ? currentExpress : oldExpress;
  const options = { requestHandler: handler, userBuilder: UserBuilder.noAuthentication };
  app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: handler }));
  app.use("/rpc", jsonRpcHandler(options));
  app.use("/rest", restHandler(options));
  return { ...server, runs: () => runs };
}
