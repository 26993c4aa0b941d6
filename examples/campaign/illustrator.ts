// An outside agent: a server on the official A2A SDK, which knows nothing of Longhaul.
import { AgentCard, Task } from "@a2a-js/sdk";
import {
  AgentEvent,
  type AgentExecutor,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
} from "@a2a-js/sdk/server";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { Hono } from "hono";
import { serveOnLoopback } from "../common/loopback.ts";

/** Any chat model can draw in SVG. */
async function draw(model: BaseChatModel, subject: string): Promise<object> {
  const { text } = await model.invoke([
    ["system", "Draw a poster for this as one SVG element."],
    ["user", subject],
  ]);
  const svg = text.match(/<svg[\s\S]*<\/svg>/)?.[0];
  if (!svg) throw new Error("The model gave no SVG.");
  return { raw: Buffer.from(svg).toString("base64"), mediaType: "image/svg+xml", filename: "poster.svg" };
}

function executorOf(model: BaseChatModel): AgentExecutor {
  // A caller that crashed sends its message again, with the same id. That must not pay for a second image.
  const drawings = new Map<string, Promise<object>>();
  return {
    async execute({ taskId, contextId, userMessage: { messageId, parts } }, bus): Promise<void> {
      const subject = parts.map(({ content }) => (content?.$case === "text" ? content.value : "")).join("\n");
      const drawing = drawings.get(messageId) ?? draw(model, subject);
      drawings.set(messageId, drawing);
      drawing.catch(() => drawings.delete(messageId));
      const artifacts = [{ artifactId: "poster", parts: [await drawing] }];
      const status = { state: "TASK_STATE_COMPLETED" };
      bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status, artifacts })));
      bus.finished();
    },
    // A task appears only once it is complete, so there is never one to cancel.
    async cancelTask(): Promise<void> {},
  };
}

/** Gives its base URL. */
export async function startIllustrator(model: BaseChatModel): Promise<string> {
  const app = new Hono();
  const url = await serveOnLoopback(app);
  const card = AgentCard.fromJSON({
    name: "illustrator",
    description: "Draws posters.",
    version: "1.0.0",
    supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: { streaming: false },
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["image/svg+xml"],
    skills: [{ id: "image-generation", name: "Draw", description: "Draw a poster", tags: ["image"] }],
  });
  const rpc = new JsonRpcTransportHandler(new DefaultRequestHandler(card, new InMemoryTaskStore(), executorOf(model)));
  app.get("/.well-known/agent-card.json", () => Response.json(AgentCard.toJSON(card)));
  app.post("/", async (c) => Response.json(await rpc.handle(await c.req.text(), new ServerCallContext())));
  return url;
}
