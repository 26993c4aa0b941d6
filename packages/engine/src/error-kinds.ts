import type { ErrorKind, RecordedError } from "@longhaul/agent";
import { messageOf } from "@longhaul/platform";
import { isRecord } from "@longhaul/protocol";

// Errors are known by their shape and never by `instanceof`, since Longhaul depends on none of their libraries.

const MAX_MESSAGE_LENGTH = 4000;
const MAX_CAUSES = 8;
const MAX_RETRY_AFTER_MS: number = 24 * 60 * 60 * 1000;

/** The OpenAI and Anthropic SDKs leave `name` as "Error", so the class's name is tried too. */
const KIND_BY_NAME: [RegExp, ErrorKind][] = [
  [/^FatalError$|ZodError$|ValidationError$|^AI_(Invalid|LoadAPIKey|NoSuch|Unsupported)/, "logic"],
  [/TimeoutError$/, "timeout"],
  [/^(APIConnectionError|SocketError)$/, "network"],
  [/^(ThrottlingException|TooManyRequestsException)$/, "rate-limit"],
];

const KIND_BY_CODE: [RegExp, ErrorKind][] = [
  // Sent with status 429, though no wait cures it.
  [/^insufficient_quota$/, "logic"],
  [/^(ETIMEDOUT|ECONNABORTED|UND_ERR_\w+_TIMEOUT)$/, "timeout"],
  [
    /^(ECONNRESET|ECONNREFUSED|EPIPE|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|ENETDOWN|UND_ERR_(SOCKET|CLOSED))$/,
    "network",
  ],
];

const PROGRAMMING_ERRORS = /^(TypeError|ReferenceError|RangeError|SyntaxError|AssertionError)$/;

type Link = Record<string, unknown>;

export interface ReadError {
  error: RecordedError;
  /** What the server's `Retry-After` asked for. */
  retryAfterMs?: number;
}

/** Decides what kind of error a step threw. The outermost link of its chain of causes that says anything decides. */
export function readError(thrown: unknown): ReadError {
  const chain = chainOf(thrown);
  const first = <Found>(find: (link: Link) => Found | undefined): Found | undefined =>
    chain.map(find).find((found) => found !== undefined);
  const status = first(statusOf);
  const message =
    thrown instanceof Response
      ? `HTTP ${thrown.status} ${thrown.statusText}`
      : (textOf(chain[0]?.message) ?? messageOf(thrown));
  const error: RecordedError = {
    kind: first(kindOf) ?? kindOfUnknown(chain[0]),
    name: textOf(chain[0]?.name) ?? "Error",
    message: message.slice(0, MAX_MESSAGE_LENGTH),
    code: first((link) => textOf(link.code)),
    status,
  };
  return { error, retryAfterMs: first(retryAfterOf) };
}

function chainOf(thrown: unknown): Link[] {
  const chain: Link[] = [];
  // `lastError` is how the `ai` package wraps what it has given up on. `errors` is an AggregateError's.
  for (let link = thrown; isRecord(link) && chain.length < MAX_CAUSES; ) {
    chain.push(link);
    link = link.lastError ?? link.cause ?? (Array.isArray(link.errors) ? link.errors.at(-1) : undefined);
  }
  return chain;
}

function kindOf(link: Link): ErrorKind | undefined {
  const names = [textOf(link.name) ?? "", link.constructor?.name ?? ""];
  const known =
    KIND_BY_NAME.find(([pattern]) => names.some((name) => pattern.test(name))) ??
    KIND_BY_CODE.find(([pattern]) => pattern.test(textOf(link.code) ?? ""));
  if (known) return known[1];

  const status = statusOf(link);
  if (status === undefined) return undefined;
  if (status === 429) return "rate-limit";
  if (status === 408 || status === 504) return "timeout";
  return status < 500 ? "logic" : "other";
}

function kindOfUnknown(link: Link | undefined): ErrorKind {
  // `fetch` reports whatever goes wrong on the wire as a TypeError with one of these messages.
  if (link?.message === "fetch failed" || link?.message === "terminated") return "network";
  return PROGRAMMING_ERRORS.test(textOf(link?.name) ?? "") ? "logic" : "other";
}

function statusOf(link: Link): number | undefined {
  return [
    link.status,
    link.statusCode,
    fieldOf(link.response, "status"),
    fieldOf(link.response, "statusCode"),
    fieldOf(link.$metadata, "httpStatusCode"),
  ].find((status): status is number => typeof status === "number" && status >= 400 && status < 600);
}

function retryAfterOf(link: Link): number | undefined {
  const headers = link.headers ?? link.responseHeaders ?? fieldOf(link.response, "headers");
  if (!isRecord(headers)) return undefined;
  const header = (name: string): string | undefined =>
    textOf(typeof headers.get === "function" ? headers.get(name) : headers[name]);
  const value = header("retry-after");
  const candidates = [Number(header("retry-after-ms")), Number(value) * 1000, Date.parse(value ?? "") - Date.now()];
  const delay = candidates.find(Number.isFinite);
  return delay === undefined ? undefined : Math.min(Math.max(Math.ceil(delay), 0), MAX_RETRY_AFTER_MS);
}

function fieldOf(value: unknown, name: string): unknown {
  return isRecord(value) ? value[name] : undefined;
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
