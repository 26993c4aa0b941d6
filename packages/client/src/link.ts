import { isJsonObject, isRecord, type Requests, type StreamResponse, type Task } from "@longhaul/protocol";
import type { z } from "zod";
import type { Endpoint } from "./card.ts";
import type { Requester } from "./credentials.ts";
import { AgentError, parseOr } from "./errors.ts";
import { type Incoming, mergeHeaders, parseJson } from "./exchange.ts";
import type { RequestOptions, Settings } from "./options.ts";
import { quote, readRefusal } from "./refusals.ts";
import { readFrames } from "./sse.ts";
import { encodeRequest, type Operation, readersOf } from "./wire.ts";

/** An event in the shape of A2A 1.0, whichever version the agent speaks. */
export interface TaskEvent {
  event: StreamResponse;
  /** Its number, from which `subscribe` can go on. Only Longhaul has them. */
  cursor?: number;
}

export interface Attempt extends RequestOptions {
  /** Headers of the protocol, which go before the caller's. */
  own?: Record<string, string | undefined>;
  patient?: boolean;
  /** The agent has let the request in. */
  onOpen?: () => void;
  onHeartbeat?: () => void;
}

/** Single attempts at one endpoint's operations. */
export class Link {
  readonly endpoint: Endpoint;
  readonly settings: Settings;
  readonly #request: Requester;

  constructor(endpoint: Endpoint, settings: Settings, request: Requester) {
    this.endpoint = endpoint;
    this.settings = settings;
    this.#request = request;
  }

  async call<Name extends Operation, T>(
    name: Name,
    request: Requests[Name],
    schema: z.ZodType<T>,
    attempt: Attempt,
  ): Promise<T> {
    const response = await this.#open(name, request, attempt, "application/json");
    return this.#read(response, await response.text(), schema);
  }

  task<Name extends "getTask" | "cancelTask">(name: Name, request: Requests[Name], attempt: Attempt): Promise<Task> {
    return this.call(name, request, readersOf(this.endpoint).taskSchema, attempt);
  }

  /** Sends a file to a route that is not A2A's. */
  async post<T>(url: string, body: Blob, type: string, schema: z.ZodType<T>, call: RequestOptions): Promise<T> {
    const headers = mergeHeaders(this.settings.headers, call.headers, { "Content-Type": type });
    // Node's fetch keeps all of a body in memory if it may have to follow a redirect.
    const request = { method: "POST", url, headers, body, redirect: "error", patient: true } as const;
    const response = await this.#request({ ...request, signal: call.signal });
    const text = await response.text();
    if (response.status >= 300) throw readRefusal(response, text);
    return parseOr("INVALID_AGENT_RESPONSE", `${response.url} gave no upload`, schema, parseJson(text));
  }

  /** The events of one response. Returns true if the agent says that the task has ended and none is left. */
  async *events<Name extends "sendMessage" | "sendStreamingMessage" | "subscribeToTask">(
    name: Name,
    request: Requests[Name],
    attempt: Attempt,
  ): AsyncGenerator<TaskEvent, boolean> {
    const { eventSchema } = readersOf(this.endpoint);
    const accept = name === "sendMessage" ? "application/json" : "text/event-stream";
    const response = await this.#open(name, request, attempt, accept);
    attempt.onOpen?.();
    if (response.status === 204) {
      response.close();
      return true;
    }
    if (!/^text\/event-stream/i.test(response.headers.get("Content-Type") ?? "")) {
      yield this.numbered(this.#read(response, await response.text(), eventSchema));
      return false;
    }
    for await (const frame of readFrames(response.chunks(), this.settings.maxResponseBytes, attempt.onHeartbeat)) {
      if (frame.event === "error") throw readRefusal(response, frame.data);
      if (frame.event === "ping") continue;
      yield this.numbered(this.#read(response, frame.data, eventSchema), frame.id);
    }
    return false;
  }

  /** Other agents' frame ids promise nothing, so they are no cursors. */
  numbered(event: StreamResponse, frameId?: string): TaskEvent {
    const longhaul = "task" in event ? event.task.metadata?.longhaul : undefined;
    const cursor = Number(frameId ?? (isJsonObject(longhaul) ? longhaul.lastEventId : undefined));
    return this.endpoint.isLonghaul && Number.isSafeInteger(cursor) ? { event, cursor } : { event };
  }

  async #open<Name extends Operation>(
    name: Name,
    request: Requests[Name],
    { signal, headers: given, own, patient }: Attempt,
    accept: string,
  ): Promise<Incoming> {
    const encoded = encodeRequest(this.endpoint, name, request);
    const headers = mergeHeaders(this.settings.headers, given, own, {
      Accept: accept,
      "Content-Type": encoded.body && "application/json",
      // No header means 0.3, and a 0.3 agent's CORS rules do not know it.
      "A2A-Version": this.endpoint.version === "0.3" ? undefined : this.endpoint.version,
    });
    const response = await this.#request({ ...encoded, headers, signal, patient });
    if (response.status >= 300) throw readRefusal(response, await response.text());
    return response;
  }

  #read<T>(response: Incoming, text: string, schema: z.ZodType<T>): T {
    const body = parseJson(text);
    const problem = `The answer of ${response.url} is not A2A ${this.endpoint.version}`;
    if (!isRecord(body)) throw new AgentError("INVALID_AGENT_RESPONSE", `${problem}: ${quote(text)}`);
    if (body.error) throw readRefusal(response, text);
    return parseOr("INVALID_AGENT_RESPONSE", problem, schema, this.endpoint.binding === "JSONRPC" ? body.result : body);
  }
}
