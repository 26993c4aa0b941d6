import { isRecord, longhaulMetadata, type Requests, type StreamResponse, type Task } from "@longhaul/protocol";
import type { z } from "zod";
import type { Endpoint } from "./card.ts";
import type { Requester } from "./credentials.ts";
import { AgentError, parseOr } from "./errors.ts";
import { type HttpResponse, mergeHeaders, parseJson } from "./http.ts";
import type { ClientSettings, RequestOptions } from "./options.ts";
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
  /** These override the caller's headers of the same name. */
  protocolHeaders?: Record<string, string | undefined>;
  noTimeout?: boolean;
  /** Called when the agent has accepted the request. */
  onOpen?: () => void;
  onHeartbeat?: () => void;
}

/** Sends A2A operations to one endpoint. Each method makes one attempt, and never retries. */
export class Transport {
  readonly endpoint: Endpoint;
  readonly settings: ClientSettings;
  readonly #request: Requester;

  constructor(endpoint: Endpoint, settings: ClientSettings, request: Requester) {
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

  /** Posts a file or an outside event to one of a Longhaul gateway's own routes. */
  async post<T>(
    url: string,
    body: Blob | string,
    type: string,
    schema: z.ZodType<T>,
    call: RequestOptions,
  ): Promise<T> {
    const headers = mergeHeaders(this.settings.headers, call.headers, { "Content-Type": type });
    // Node's fetch keeps all of a body in memory if it may have to follow a redirect.
    const request = { method: "POST", url, headers, body, redirect: "error", noTimeout: body instanceof Blob } as const;
    const response = await this.#request({ ...request, signal: call.signal });
    const text = await response.text();
    if (response.status >= 300) throw readRefusal(response, text);
    return parseOr(
      "INVALID_AGENT_RESPONSE",
      `${response.url} does not answer as a Longhaul gateway`,
      schema,
      parseJson(text),
    );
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
      yield this.withCursor(this.#read(response, await response.text(), eventSchema));
      return false;
    }
    for await (const frame of readFrames(response.chunks(), this.settings.maxResponseBytes, attempt.onHeartbeat)) {
      if (frame.event === "error") throw readRefusal(response, frame.data);
      if (frame.event === "ping") continue;
      yield this.withCursor(this.#read(response, frame.data, eventSchema), frame.id);
    }
    return false;
  }

  /** Only Longhaul numbers its events, so the client ignores other agents' frame ids. */
  withCursor(event: StreamResponse, frameId?: string): TaskEvent {
    const cursor = Number(frameId ?? ("task" in event ? longhaulMetadata(event.task).lastEventId : undefined));
    return this.endpoint.isLonghaul && Number.isSafeInteger(cursor) ? { event, cursor } : { event };
  }

  async #open<Name extends Operation>(
    name: Name,
    request: Requests[Name],
    { signal, headers: given, protocolHeaders, noTimeout }: Attempt,
    accept: string,
  ): Promise<HttpResponse> {
    const encoded = encodeRequest(this.endpoint, name, request);
    const headers = mergeHeaders(this.settings.headers, given, protocolHeaders, {
      Accept: accept,
      "Content-Type": encoded.body && "application/json",
      // No header means 0.3, and a 0.3 agent's CORS rules do not know it.
      "A2A-Version": this.endpoint.version === "0.3" ? undefined : this.endpoint.version,
    });
    const response = await this.#request({ ...encoded, headers, signal, noTimeout });
    if (response.status >= 300) throw readRefusal(response, await response.text());
    return response;
  }

  #read<T>(response: HttpResponse, text: string, schema: z.ZodType<T>): T {
    const body = parseJson(text);
    const problem = `The answer of ${response.url} is not A2A ${this.endpoint.version}`;
    if (!isRecord(body)) throw new AgentError("INVALID_AGENT_RESPONSE", `${problem}: ${quote(text)}`);
    if (body.error) throw readRefusal(response, text);
    return parseOr("INVALID_AGENT_RESPONSE", problem, schema, this.endpoint.binding === "JSONRPC" ? body.result : body);
  }
}
