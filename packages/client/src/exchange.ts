import { isRecord } from "@longhaul/protocol";
import { AgentError } from "./errors.ts";
import type { Settings } from "./options.ts";
import { childController, unlessAborted } from "./waiting.ts";

export interface Outgoing {
  method: "GET" | "POST";
  url: string;
  headers: Headers;
  body?: string | Blob;
  redirect?: "error";
  signal: AbortSignal | undefined;
  /** The agent may take as long as it likes. */
  patient?: boolean;
}

/** A response whose body is still to be read. Read it, or close it. */
export interface Incoming {
  /** With no query, so that messages can name it. */
  url: string;
  status: number;
  headers: Headers;
  chunks(): AsyncGenerator<Uint8Array>;
  text(maxBytes?: number): Promise<string>;
  close(): void;
}

/** One HTTP request. Whatever goes wrong on the wire, now or in the body, is NETWORK or TIMEOUT. */
export async function exchange(settings: Settings, { url, patient, signal, ...init }: Outgoing): Promise<Incoming> {
  const { fetch = globalThis.fetch, timeoutMs, maxResponseBytes } = settings;
  const place = url.replace(/\?.*/s, "");
  const controller = childController(signal);

  // The clock runs only while we wait for the agent, so a slow reader does not time out.
  async function onWire<T>(wait: () => Promise<T>): Promise<T> {
    const giveUp = (): void => controller.abort(new AgentError("TIMEOUT", `${place} was silent for ${timeoutMs} ms.`));
    const timer = patient ? undefined : setTimeout(giveUp, timeoutMs);
    try {
      controller.signal.throwIfAborted();
      return await unlessAborted(wait(), controller.signal);
    } catch (error) {
      controller.abort(wireError(place, error));
      throw controller.signal.reason;
    } finally {
      clearTimeout(timer);
    }
  }

  const response = await onWire(() => fetch(url, { ...init, signal: controller.signal }));
  const reader = response.body?.getReader();

  function close(): void {
    reader?.cancel().catch(() => {});
    controller.abort();
  }

  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      while (reader) {
        const { done, value } = await onWire(() => reader.read());
        if (done) return;
        yield value;
      }
    } finally {
      close();
    }
  }

  async function text(maxBytes = maxResponseBytes): Promise<string> {
    const decoder = new TextDecoder();
    let body = "";
    let bytes = 0;
    for await (const chunk of chunks()) {
      bytes += chunk.length;
      if (bytes > maxBytes) {
        throw new AgentError("RESPONSE_TOO_LARGE", `The answer of ${place} has more than ${maxBytes} bytes.`);
      }
      body += decoder.decode(chunk, { stream: true });
    }
    return body + decoder.decode();
  }

  return { url: place, status: response.status, headers: response.headers, chunks, text, close };
}

/** A custom `fetch` throws an AgentError to refuse a request for good. */
function wireError(place: string, error: unknown): AgentError {
  if (error instanceof AgentError) return error;
  const root = isRecord(error) && isRecord(error.cause) ? error.cause : error;
  const why = isRecord(root) ? root.message || root.code : root;
  const timedOut = isRecord(root) && /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(String(root.code));
  return new AgentError(timedOut ? "TIMEOUT" : "NETWORK", `The connection to ${place} failed: ${why}`, {
    cause: error,
  });
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Later sets replace the same names in earlier ones, whatever their case. Unset values are left out. */
export function mergeHeaders(...sets: (Record<string, string | undefined> | undefined)[]): Headers {
  const headers = new Headers();
  for (const [name, value] of sets.flatMap((set) => Object.entries(set ?? {}))) {
    try {
      if (value !== undefined) headers.set(name, value);
    } catch {
      // The platform's own message repeats the value, which may be a secret.
      throw new AgentError("INVALID_PARAMS", `The header ${JSON.stringify(name)} has characters that HTTP forbids.`);
    }
  }
  return headers;
}
