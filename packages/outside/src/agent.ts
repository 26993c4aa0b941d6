import type { JsonObject } from "@longhaul/protocol";
import { z } from "zod";

const secret = z.string().trim().min(1).max(8192);
const text = z.string().max(8192);

export const addressSchema = z
  .url({ protocol: /^https?$/, error: "expected a URL that starts with http:// or https://", abort: true })
  .max(8192)
  .refine((url) => !new URL(url).username && !new URL(url).password, "put the user and password in `credentials`");

export const credentialsSchema = z
  .strictObject({
    token: secret.optional().describe("Sent as a bearer token."),
    oauth: z
      .strictObject({
        tokenUrl: addressSchema,
        clientId: secret,
        clientSecret: secret,
        scope: text.optional(),
        params: z.record(text, text).optional(),
        authMethod: z.enum(["client_secret_basic", "client_secret_post"]).optional(),
      })
      .optional()
      .describe("The OAuth client credentials grant."),
    headers: z.record(text, secret).optional().describe("Sent with every request, such as X-API-Key."),
  })
  .refine(({ token, oauth }) => !(token && oauth), "give either token or oauth");

/** What it takes to reach an agent. */
export interface Access {
  url: string;
  credentials?: z.output<typeof credentialsSchema>;
  /** How long it may stay silent in one request. */
  timeoutMs: number;
}

/** An agent that an admin has registered. It is stored as JSON, so it is part of the stored format. */
export interface OutsideAgent {
  name: string;
  access: Access;
  weight: number;
  /** Whether the public list of agents has it. */
  listed: boolean;
  /** Whether it is told the tenant and subject that a call is made for. */
  forwardIdentity: boolean;
  breaker: { failures: number; halfOpenAfterMs: number };
  registeredAt: number;
  profile: Profile;
  health: Health;
}

/** What routing and lists need of its card. */
export interface Profile {
  title: string;
  description: string;
  version: string;
  skills: SkillProfile[];
  defaultSkill?: string;
  isLonghaul: boolean;
}

export interface SkillProfile {
  id: string;
  name: string;
  description: string;
  tags: string[];
  inputModes: string[];
  outputModes: string[];
  outputSchema?: JsonObject;
}

/** Cards and calls count apart, since a card is often served by something that outlives the agent. */
export interface Health {
  checkedAt: number;
  /** When its card is next read. */
  checkAt: number;
  card?: Failures;
  calls?: Failures;
}

/** Failures in a row, and the latest one. */
export interface Failures {
  count: number;
  at: number;
  problem: string;
}
