import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { Update } from "longhaul/client";
import { serve } from "../support/serve.ts";

export const QUICK = { retry: { initialDelayMs: 5, maxDelayMs: 2000 } };

export const DIALECTS = [
  { protocolVersion: "1.0", binding: "JSONRPC" },
  { protocolVersion: "1.0", binding: "HTTP+JSON" },
  { protocolVersion: "0.3", binding: "JSONRPC" },
  { protocolVersion: "0.3", binding: "HTTP+JSON" },
] as const;

/** What the demo agent writes for `chunks N`. */
export const counted = (count: number) => Array.from({ length: count }, (_, index) => `${index} `).join("");

export const deltas = (updates: Update[]) => updates.map(({ delta }) => delta).join("");

export async function collect<T>(items: AsyncIterable<T>, onItem?: (item: T) => unknown): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) {
    all.push(item);
    await onItem?.(item);
  }
  return all;
}

export { serve };

export interface Seen {
  method: string;
  params: { id?: string; message?: { messageId: string } };
  headers: IncomingMessage["headers"];
  at: number;
}

/** A 1.0 JSON-RPC agent that does what `script` says. `nth` counts the calls of a method from 1. */
export async function scriptedAgent(
  script: (response: ServerResponse, call: Seen & { nth: number }) => unknown,
  { longhaul = false, streaming = true } = {},
) {
  const calls: Seen[] = [];
  const server = await serve(async (request, response) => {
    if (request.method === "GET") return response.end(JSON.stringify(cardOf(server.url, { longhaul, streaming })));
    const call = { ...JSON.parse(await text(request)), headers: request.headers, at: Date.now() };
    calls.push(call);
    await script(response, { ...call, nth: calls.filter(({ method }) => method === call.method).length });
  });
  return { ...server, calls };
}

export function cardOf(url: string, { longhaul = false, streaming = true } = {}) {
  return {
    name: "Scripted",
    version: "1.0.0",
    supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: { streaming, extensions: longhaul ? [{ uri: "urn:longhaul:a2a:v1" }] : [] },
  };
}

const ids = { taskId: "t", contextId: "c" };

export const task = (state: string, output?: string) => ({
  id: "t",
  contextId: "c",
  status: { state: `TASK_STATE_${state}` },
  artifacts: output === undefined ? [] : [{ artifactId: "a", parts: [{ text: output }] }],
});
export const chunk = (words: string, artifactId = "a", append = true) => ({
  artifactUpdate: { ...ids, append, artifact: { artifactId, parts: [{ text: words }] } },
});
export const status = (state: string) => ({ statusUpdate: { ...ids, status: { state: `TASK_STATE_${state}` } } });

export const envelope = (result: unknown) => ({ jsonrpc: "2.0", id: 1, result });
export const answer = (response: ServerResponse, result: unknown) => response.end(JSON.stringify(envelope(result)));
export const frame = (event: unknown, id?: number) =>
  `${id === undefined ? "" : `id: ${id}\n`}data: ${JSON.stringify(envelope(event))}\n\n`;
export const sse = (response: ServerResponse) => response.writeHead(200, { "Content-Type": "text/event-stream" });
