import type { Caller } from "@longhaul/agent";
import { A2AError, MAX_ID_LENGTH } from "@longhaul/protocol";
import { z } from "zod";

export const DEFAULT_TENANT = "default";

/** Who a request is from. It never holds the credential. */
export interface Identity extends Caller {
  /**
   * How it was authenticated. With `none`, no authentication is set, and everything is allowed. With `task`, a task
   * calls for its owner, and with `trigger`, a schedule or an event starts one.
   */
  method: "none" | "jwt" | "key" | "app" | "token" | "task" | "trigger";
  /** All that a browser's token is for. */
  limitedTo?: { agents: string[]; contextId?: string };
  /** Which API key, since several can be one caller. */
  keyId?: string;
  /** The client's IP address, as far as it is known. */
  address?: string;
  /** When the credential stops being valid, in milliseconds since 1970. */
  expiresAt?: number;
  /** For a credential that can be withdrawn before then. It is cheap enough to poll. */
  isRevoked?(): Promise<boolean>;
}

/** Who every request is from while no authentication is set. */
export const ANONYMOUS: Identity = {
  method: "none",
  tenant: DEFAULT_TENANT,
  subject: "anonymous",
  roles: [],
  scopes: [],
};

const nameError = `expected text of 1 to ${MAX_ID_LENGTH} characters, with no control characters`;

/** A tenant, a subject, a role or a scope. */
export const nameSchema: z.ZodString = z
  .string(nameError)
  .max(MAX_ID_LENGTH, nameError)
  // Not `regex`, whose pattern would go into the OpenAPI document, where it can have no flag.
  .refine((name) => /^\P{Cc}+$/u.test(name), nameError);

/** Each method has subjects of its own, so that a key named like a user is not that user. */
export function subjectOf(method: "jwt" | "key" | "app", name: string): string {
  return `${method}:${name}`;
}

const INVALID_TOKEN = { metadata: { error: "invalid_token" } };

/** A refusal of a credential that was sent, as opposed to a request that has none. */
export function invalidCredential(message: string): A2AError {
  return new A2AError("UNAUTHENTICATED", message, INVALID_TOKEN);
}

/** A refusal of a credential that was right until it expired. */
export class ExpiredCredential extends A2AError {
  constructor(message: string) {
    super("UNAUTHENTICATED", message, INVALID_TOKEN);
  }
}
