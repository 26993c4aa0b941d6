import { setTimeout as delay } from "node:timers/promises";
import type { StreamResponse } from "../../packages/protocol/src/index.ts";
import { postRpc } from "../../test/support/rpc.ts";
import { sseEvents } from "../../test/support/sse.ts";
import { AGENT } from "../agent/plan.ts";
import type { Service } from "../system/service.ts";
import type { System } from "../system/system.ts";

/** Above a stream's heartbeat, a blocking send's wait, and the time that a gateway gives Redis. */
const SILENCE_MS = 7000;
const RETRY_PAUSE_MS = 250;
const UNAVAILABLE = -32055;

type Headers = Record<string, string>;
export type Json = ReturnType<typeof JSON.parse>;

/** An answer that trying again would not change. */
export class Refusal extends Error {
  readonly code: number;

  constructor({ code, message }: { code: number; message: string }) {
    super(`${code}: ${message}`);
    this.code = code;
  }
}

export const originOf = ({ proxy }: Service): string => `http://127.0.0.1:${proxy?.port}`;
export const agentAt = (origin: string, agent: string = AGENT): string => `${origin}/agents/${agent}`;

function resultOf(body: Json): Json {
  if (!body.error) return body.result;
  throw [UNAVAILABLE, 503].includes(body.error.code) ? new Error(body.error.message) : new Refusal(body.error);
}

function jsonRequest(body: object, headers?: Headers): RequestInit {
  return { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json", ...headers } };
}

async function* messagesOf(response: Response, isAlive: () => void): AsyncGenerator<Json> {
  if (!response.body || response.headers.get("content-type")?.includes("json")) return yield await response.json();
  for await (const { data } of sseEvents(response, { onComment: isAlive })) {
    isAlive();
    yield data;
  }
}

/** Requests as a careful caller makes them: after a break, a silence or a 503, the same again to the next server. */
export class Transport {
  retries = 0;
  readonly #system: System;
  readonly #givenUp: AbortSignal;
  readonly #agent: string;
  #turn = 0;

  constructor(system: System, givenUp: AbortSignal, agent: string) {
    this.#agent = agent;
    this.#system = system;
    this.#givenUp = givenUp;
  }

  call(method: string, params: object, headers?: Headers): Promise<Json> {
    return this.#persist(this.#system.roles.gateway, async (origin, signal) =>
      resultOf(await (await postRpc(agentAt(origin, this.#agent), method, params, { headers, signal })).json()),
    );
  }

  get(path: string): Promise<Json> {
    return this.#request(path, {});
  }

  post(path: string, body: object, headers: Headers = {}): Promise<Json> {
    return this.#request(path, jsonRequest(body, headers));
  }

  /** To one of the gateway's own routes. */
  #request(path: string, init: RequestInit): Promise<Json> {
    return this.#persist(this.#system.roles.gateway, async (origin, signal) => {
      const answer: Json = await (await fetch(origin + path, { ...init, signal })).json();
      return resultOf({ error: answer.error, result: answer });
    });
  }

  /** Posts to a door that has no cursor, until one response has a message that `isLast`. Gives that response's messages. */
  exchange(
    { path, body, headers }: { path: string; body: object; headers?: Headers },
    isLast: (message: Json) => boolean,
  ): Promise<Json[]> {
    return this.#persist(this.#system.roles.gateway, async (origin, signal, isAlive) => {
      const response = await fetch(origin + path, { ...jsonRequest(body, headers), signal });
      const messages: Json[] = [];
      for await (const message of messagesOf(response, isAlive)) {
        messages.push(message);
        if (isLast(message)) return messages;
      }
      if (!response.ok) resultOf(messages[0]);
      throw new Error("The response ended early.");
    });
  }

  /** Reads a stream until it closes cleanly. `next` gives the request, anew after each break. */
  stream(
    next: () => { method: string; params: object; cursor?: number },
    onEvent: (id: number, event: StreamResponse) => void,
  ): Promise<void> {
    const { gateway, fanout } = this.#system.roles;
    const servers = next().method === "SubscribeToTask" ? [...fanout, ...gateway] : gateway;
    return this.#persist(servers, async (origin, signal, isAlive) => {
      const { method, params, cursor } = next();
      const headers: Headers = cursor === undefined ? {} : { "Last-Event-ID": String(cursor) };
      const response = await postRpc(agentAt(origin, this.#agent), method, params, { headers, signal });
      if (response.status === 204) return;
      if (response.headers.get("content-type")?.includes("json")) resultOf(await response.json());
      for await (const { id, data } of sseEvents(response, { onComment: isAlive })) {
        isAlive();
        onEvent(Number(id), resultOf(data));
      }
    });
  }

  async #persist<Result>(
    servers: Service[],
    attempt: (origin: string, signal: AbortSignal, isAlive: () => void) => Promise<Result>,
  ): Promise<Result> {
    for (let turn = this.#turn++; ; turn++, this.retries++) {
      this.#givenUp.throwIfAborted();
      const server = servers[turn % servers.length];
      if (!server) throw new Error("There is no server to ask.");
      const stopper = new AbortController();
      const stop = (): void => stopper.abort();
      const silence = setTimeout(stop, SILENCE_MS);
      this.#givenUp.addEventListener("abort", stop);
      try {
        return await attempt(originOf(server), stopper.signal, () => silence.refresh());
      } catch (error) {
        if (error instanceof Refusal) throw error;
      } finally {
        clearTimeout(silence);
        this.#givenUp.removeEventListener("abort", stop);
      }
      await delay(RETRY_PAUSE_MS);
    }
  }
}
