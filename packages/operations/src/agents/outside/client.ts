import { AgentError, type Client, createClient } from "@longhaul/client";
import { DestinationRefused, type Destinations, type GuardedFetch, guardedFetch } from "@longhaul/infra";
import type { OutsideEndpoint, OutsideProfile } from "@longhaul/store";
import { OutsideError } from "./errors.ts";
import { profileOf } from "./profile.ts";

/** Well above the largest result, since JSON escapes text and some agents send a task's history unasked. */
const MAX_RESPONSE_BYTES: number = 64 * 1024 * 1024;
const MAX_PROBLEM_LENGTH = 1000;

/** The client of one outside agent. Every request, for a card or a token too, passes the destination check. */
export class OutsideClient {
  readonly #access: OutsideEndpoint;
  readonly #fetch: GuardedFetch;
  #client: Client | undefined;
  /** As last sent. It may hold a token that OAuth gave. */
  #authorization = "";

  constructor(access: OutsideEndpoint, destinations: Destinations) {
    this.#access = access;
    this.#fetch = guardedFetch(destinations);
  }

  /**
   * Makes one attempt, and throws an `OutsideError` if it fails. The client's own retries and circuit breaker are off:
   * steps and polls retry durably, and the breaker is in the agent's stored record.
   */
  async use<Result>(work: (client: Client) => Promise<Result>): Promise<Result> {
    const { url, credentials, timeoutMs } = this.#access;
    try {
      this.#client ??= createClient(url, {
        ...credentials,
        timeoutMs,
        fetch: (target, init) => this.#request(target, init),
        maxResponseBytes: MAX_RESPONSE_BYTES,
        reconnectForMs: 0,
        retry: { attempts: 1 },
        breaker: { failures: Number.MAX_SAFE_INTEGER },
      });
      return await work(this.#client);
    } catch (error) {
      if (!(error instanceof AgentError)) throw error;
      throw new OutsideError(error.code, this.#withoutSecrets(error), error.retryAfterMs);
    }
  }

  async readProfile(signal?: AbortSignal): Promise<OutsideProfile> {
    return profileOf(await this.use((client) => client.card({ fresh: true, signal })));
  }

  async #request(url: string, { method, body, signal, ...init }: RequestInit): Promise<Response> {
    const headers = Object.fromEntries(new Headers(init.headers));
    this.#authorization = headers.authorization ?? "";
    try {
      const response = await this.#fetch(url, { method, headers, signal, body: body ? String(body) : undefined });
      return new Response(response.body, { status: response.status, headers: [...response.headers] });
    } catch (error) {
      throw error instanceof DestinationRefused ? new AgentError("PERMISSION_DENIED", error.message) : error;
    }
  }

  /** Servers like to quote the credential that they refuse, whole or in part. */
  #withoutSecrets({ status, message }: AgentError): string {
    if (status === 401) return "The credentials were refused, or some are needed (HTTP 401).";
    const { token, oauth, headers = {} } = this.#access.credentials ?? {};
    const secrets = [this.#authorization, token, oauth?.clientSecret, ...Object.values(headers)];
    return secrets
      .flatMap((secret) => secret?.replace(/^(Bearer|Basic)\s+/i, "") || [])
      .reduce((text, secret) => text.replaceAll(secret, "[secret]"), message)
      .slice(0, MAX_PROBLEM_LENGTH);
  }
}
