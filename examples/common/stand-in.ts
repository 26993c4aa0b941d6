// A scripted stand-in for a language model. It is no model: it serves a script's answers as OpenAI chat completions.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";

/** Slow enough to watch a stream, and to kill a worker in the middle of one. */
const TOKEN_GAP_MS = 20;

const contentSchema = z
  .union([z.string(), z.array(z.object({ text: z.string().default("") }))])
  .nullish()
  .transform((content) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : (content ?? "")));

const requestSchema = z.object({
  messages: z.array(z.looseObject({ role: z.string(), content: contentSchema })),
  tools: z.array(z.object({ function: z.object({ name: z.string() }) })).default([]),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().optional() }).nullish(),
});

export interface Prompt {
  /** As they were sent, each with its content as plain text. */
  messages: z.infer<typeof requestSchema>["messages"];
  /** The text of the first system message, or an empty string. */
  system: string;
  /** The text of the last user message, or an empty string. */
  user: string;
  /** The names of the tools on offer. */
  tools: string[];
}

export type Reply = string | { text?: string; toolCalls: { name: string; arguments: object }[] };

/** An error that it throws becomes an HTTP 500. */
export type Script = (prompt: Prompt) => Reply | Promise<Reply>;

/** A word with the space after it, or one Chinese character. */
function tokensOf(text: string): string[] {
  return text.match(/\p{Script=Han}|[^\s\p{Script=Han}]+\s*|\s+/gu) ?? [];
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

async function complete(script: Script, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.url !== "/v1/chat/completions") {
    return sendJson(response, 404, { error: { message: "The stand-in serves only /v1/chat/completions." } });
  }
  const { messages, tools, stream, stream_options } = requestSchema.parse(await json(request));
  const reply = await script({
    messages,
    system: messages.find(({ role }) => role === "system" || role === "developer")?.content ?? "",
    user: messages.findLast(({ role }) => role === "user")?.content ?? "",
    tools: tools.map((tool) => tool.function.name),
  });
  const { text = "", toolCalls } = typeof reply === "string" ? { text: reply, toolCalls: [] } : reply;
  const calls = toolCalls.map((call) => ({
    id: `call_${randomUUID()}`,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));

  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: "scripted-stand-in" };
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  const prompt_tokens = messages.flatMap(({ content }) => tokensOf(content)).length;
  const completion_tokens = [text, ...calls.map((call) => call.function.arguments)].flatMap(tokensOf).length;
  const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };

  if (!stream) {
    const message = { role: "assistant", content: text || null, tool_calls: calls.length > 0 ? calls : undefined };
    const choices = [{ index: 0, message, finish_reason }];
    return sendJson(response, 200, { ...head, object: "chat.completion", choices, usage });
  }

  const send = (body: object): boolean =>
    response.write(`data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", ...body })}\n\n`);
  const deltas = [
    { role: "assistant", content: "" },
    ...tokensOf(text).map((content) => ({ content })),
    ...calls.map((call, index) => ({ tool_calls: [{ index, ...call }] })),
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const delta of deltas) {
    send({ choices: [{ index: 0, delta, finish_reason: null }] });
    await delay(TOKEN_GAP_MS);
    if (response.destroyed) return;
  }
  send({ choices: [{ index: 0, delta: {}, finish_reason }] });
  if (stream_options?.include_usage) send({ choices: [], usage });
  response.end("data: [DONE]\n\n");
}

/** Gives the base URL. The server does not keep the process alive. */
export async function serveStandIn(script: Script): Promise<string> {
  const server = createServer((request, response) => {
    complete(script, request, response).catch((error: unknown) => {
      sendJson(response, error instanceof z.ZodError ? 400 : 500, { error: { message: String(error) } });
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = z.object({ port: z.number() }).parse(server.address());
  return `http://127.0.0.1:${port}/v1`;
}
