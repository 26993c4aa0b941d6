import { agentNameSchema, weightSchema } from "@longhaul/agent";
import type { OutsideAgent } from "@longhaul/store";
import { z } from "zod";
import { isoTime } from "../iso-time.ts";
import { listedAgentSchema, listingOfOutside } from "./list-agents.ts";
import { addressSchema, credentialsSchema } from "./outside/credentials.ts";
import { problemOf } from "./outside/health.ts";

const weight = weightSchema.describe("Its share of the calls by skill, against the others' weights.");

export const registerRequestSchema = z.strictObject({
  url: addressSchema.describe("The agent's base URL, or its card's."),
  name: agentNameSchema.optional().describe("What calls know it by. Default: made of the card's name."),
  weight: weight.default(100),
  credentials: credentialsSchema.optional().describe("Never shown again."),
  listed: z.boolean().default(true).describe("Whether GET /agents, which is public, has it."),
  forwardIdentity: z.boolean().default(false).describe("Tell it the tenant and subject that each call is made for."),
  timeoutMs: z.int().min(100).max(300_000).default(60_000).describe("How long it may stay silent in one request."),
  breaker: z
    .strictObject({
      failures: z.int().min(1).max(1000).default(3),
      halfOpenAfterMs: z.int().min(0).max(86_400_000).default(60_000),
    })
    .prefault({}),
});

export const weightRequestSchema = z.strictObject({ weight });

export const registrationSchema = listedAgentSchema.extend({
  url: z.string().describe("With no query string, which may hold a secret."),
  weight,
  credentials: z.array(z.string()).describe("The kinds that it was given: token, oauth or headers."),
  listed: z.boolean(),
  forwardIdentity: z.boolean(),
  timeoutMs: z.int(),
  breaker: z.object({ failures: z.int(), halfOpenAfterMs: z.int() }),
  registeredAt: z.iso.datetime(),
  checkedAt: z.iso.datetime().describe("When its card was last asked for."),
  problem: z.string().optional().describe("The latest failure, if nothing has succeeded since."),
});
export type Registration = z.output<typeof registrationSchema>;

export function viewRegistration(agent: OutsideAgent, now: number): Registration {
  const { weight, listed, forwardIdentity, breaker, access, registeredAt, health } = agent;
  return {
    ...listingOfOutside(agent, now),
    weight,
    credentials: Object.keys(access.credentials ?? {}),
    listed,
    forwardIdentity,
    timeoutMs: access.timeoutMs,
    breaker,
    registeredAt: isoTime(registeredAt),
    checkedAt: isoTime(health.checkedAt),
    problem: problemOf(agent),
  };
}
