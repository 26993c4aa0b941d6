import { randomUUID } from "node:crypto";

export interface RpcOptions {
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Posts an A2A 1.0 JSON-RPC request to an agent's URL, and gives the raw response. */
export function postRpc(url: string, method: string, params: unknown, options: RpcOptions = {}): Promise<Response> {
  return fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "A2A-Version": "1.0", ...options.headers },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    signal: options.signal,
  });
}

/** Gives a call's result. An error is thrown with its `code`, its `data` and the HTTP `status`. */
export async function rpc(url: string, method: string, params: unknown, options?: RpcOptions) {
  const response = await postRpc(url, method, params, options);
  const { result, error } = JSON.parse(await response.text());
  if (error) throw Object.assign(new Error(error.message), error, { status: response.status });
  return result;
}

/** A caller's message with one text part. `fields` adds such things as a `taskId`. */
export function userMessage(text: string, fields: object = {}) {
  return { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }], ...fields };
}

/** Sends a text, and gives the task once it has ended or waits for the caller. */
export async function sendText(url: string, text: string, fields?: object) {
  return (await rpc(url, "SendMessage", { message: userMessage(text, fields) })).task;
}

/** All the text in a task's artifacts. */
export function artifactText(task: { artifacts?: { parts: { text?: string }[] }[] }): string {
  return (task.artifacts ?? []).flatMap(({ parts }) => parts.map(({ text }) => text ?? "")).join("");
}
