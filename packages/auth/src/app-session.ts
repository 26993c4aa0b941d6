import { describeIssues } from "@longhaul/protocol";
import { z } from "zod";
import { DEFAULT_TENANT, type Identity, invalidCredential, nameSchema, subjectOf } from "./identity.ts";
import type { Visit } from "./visit.ts";

/** Who your app takes a request to be from. */
export interface Session {
  /** An id that stays the same for this user. Longhaul puts `app:` before it. */
  subject: string;
  /** Default: `default`. */
  tenant?: string;
  /** With none of Longhaul's roles, the user is a caller. */
  roles?: string[];
  scopes?: string[];
  /** Streams end then. Without it, they outlast the session. */
  expiresAt?: Date;
}

/** Gets the request without its body. Giving nothing refuses it with 401. */
export type Authenticate = (request: Request) => Session | null | undefined | Promise<Session | null | undefined>;

const sessionSchema = z.object({
  subject: nameSchema,
  tenant: nameSchema.default(DEFAULT_TENANT),
  roles: z.array(nameSchema).default([]),
  scopes: z.array(nameSchema).default([]),
  expiresAt: z.date().optional(),
});

export async function askApp(
  authenticate: Authenticate,
  { url, method, headers }: Visit,
): Promise<Identity | undefined> {
  const answer = await authenticate(new Request(url, { method, headers }));
  if (!answer) return undefined;
  const session = sessionSchema.safeParse(answer);
  if (!session.success) throw new TypeError(`authenticate() gave a wrong session: ${describeIssues(session.error)}`);
  const expiresAt = session.data.expiresAt?.getTime();
  if (expiresAt !== undefined && expiresAt <= Date.now()) throw invalidCredential("The session has expired.");
  return { ...session.data, method: "app", subject: subjectOf("app", session.data.subject), expiresAt };
}
