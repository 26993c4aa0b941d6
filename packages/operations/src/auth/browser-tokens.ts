import { randomBytes } from "node:crypto";
import { durationSchema } from "@longhaul/agent";
import { A2AError, idSchema } from "@longhaul/protocol";
import type { Store } from "@longhaul/store";
import { z } from "zod";
import { isoTime } from "../iso-time.ts";
import { operatorOperation } from "../operation.ts";
import { ExpiredCredential, type Identity, invalidCredential, nameSchema, subjectOf } from "./identity.ts";
import { requireRole, requireScopes } from "./permissions.ts";

/** Tells a token from an API key or a JWT, and lets secret scanners find one. */
const PREFIX = "lht_";
const MAX_TTL_MS = 86_400_000;
/** Well within what proxies allow in a header. */
const MAX_LENGTH = 4096;

// Strict, since a misspelt `contextId` would give a token for every conversation.
const requestSchema = z.strictObject({
  subject: nameSchema.describe("Your id of the user. Longhaul puts `app:` before it, as it does for a session."),
  agents: z.array(idSchema).min(1, "expected the name of at least one agent").describe("The agents that it may call."),
  contextId: idSchema.optional().describe("The one conversation that it may use. Default: all of the user's."),
  ttl: durationSchema
    .refine((ttl) => ttl >= 1000 && ttl <= MAX_TTL_MS, 'expected from a second to a day, such as "15m"')
    .prefault("1h")
    .describe("How long it is valid, such as `15m`. A number is milliseconds. Default: `1h`."),
  scopes: z.array(nameSchema).default([]).describe("For agents and skills that need some. You must hold them."),
  tenant: nameSchema.optional().describe("Default: your own."),
});

const tokenSchema = z.object({
  token: z.string().describe("Send it as `Authorization: Bearer TOKEN`."),
  expiresAt: z.iso.datetime(),
});

/** What a token says. Nothing is signed: its hash in Redis vouches for all of it. */
const claimsSchema = requestSchema.omit({ ttl: true }).extend({ tenant: nameSchema, expiresAt: z.int() });

export const createTokenOperation = operatorOperation({
  method: "POST",
  path: "/admin/tokens",
  summary: "Make a token for a browser",
  description: "It lets one user call some agents for a short time, and do nothing else.",
  permission: { role: "token-issuer" },
  input: requestSchema,
  output: tokenSchema,
  target: ({ subject, tenant }, { caller }) => ({
    owner: { tenant: tenant ?? caller.tenant, subject: subjectOf("app", subject) },
  }),
  async handle(
    { store },
    { caller },
    { ttl, tenant = caller.tenant, ...asked },
  ): Promise<z.output<typeof tokenSchema>> {
    requireRole(caller, "token-issuer", "A token for this tenant", tenant);
    requireScopes(caller, asked.scopes, "This token");
    const claims: z.output<typeof claimsSchema> = { ...asked, tenant, expiresAt: Date.now() + ttl };
    const token = `${PREFIX}${Buffer.from(JSON.stringify(claims)).toString("base64url")}.${randomBytes(32).toString("base64url")}`;
    if (token.length > MAX_LENGTH) {
      throw new A2AError(
        "INVALID_PARAMS",
        `The token would be over ${MAX_LENGTH} characters. Name fewer agents or scopes.`,
      );
    }
    await store.browserTokens.add(token, ttl);
    return { token, expiresAt: isoTime(claims.expiresAt) };
  },
});

export function isBrowserToken(credential: string): boolean {
  return credential.startsWith(PREFIX);
}

export async function checkBrowserToken(token: string, { browserTokens }: Store): Promise<Identity> {
  const { subject, tenant, scopes, expiresAt, agents, contextId } = claimsOf(token);
  if (expiresAt <= Date.now()) throw new ExpiredCredential("The token has expired. Get a new one.");
  if (!(await browserTokens.has(token))) throw invalidCredential("This installation did not make that token.");
  const limitedTo = { agents, contextId };
  return { method: "token", tenant, subject: subjectOf("app", subject), roles: [], scopes, expiresAt, limitedTo };
}

function claimsOf(token: string): z.output<typeof claimsSchema> {
  try {
    const encoded = token.slice(PREFIX.length, token.indexOf("."));
    return claimsSchema.parse(JSON.parse(Buffer.from(encoded, "base64url").toString()));
  } catch {
    throw invalidCredential("That is no whole token. Send it as POST /admin/tokens gave it.");
  }
}
