import { ROOT_URL } from "./root.ts";
import { credential } from "./session.ts";

/** A refusal by the gateway. Its message names the cause. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Whether asking again would get the same answer. */
export function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.status < 500 && error.status !== 429;
}

export type Query = Record<string, string | undefined>;

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const secret = await credential();
  const headers = new Headers({ "A2A-Version": "1.0" });
  if (secret) headers.set("Authorization", `Bearer ${secret}`);
  if (init.body) headers.set("Content-Type", "application/json");
  const response = await fetch(ROOT_URL + path, { ...init, headers }).catch((cause: unknown) => {
    throw new Error("The gateway cannot be reached.", { cause });
  });
  if (response.ok) return response;
  // A proxy's error page is not JSON.
  const body = await response.json().catch(() => undefined);
  throw new ApiError(response.status, body?.error?.message ?? `The gateway answered with HTTP ${response.status}.`);
}

/** Empty values are left out of the query. */
export async function get<Result>(path: string, query: Query = {}): Promise<Result> {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return (await request(pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path)).json();
}

export async function post<Result>(path: string, body: object): Promise<Result> {
  return (await request(path, { method: "POST", body: JSON.stringify(body) })).json();
}
