import { randomUUID } from "node:crypto";
import { scheduleFieldsSchema, toSchedule } from "@longhaul/agent";
import { A2AError, idSchema, parseParams, type SkillManifest } from "@longhaul/protocol";
import { type Schedule, taskIdsOfKey } from "@longhaul/store";
import type { Owner } from "@longhaul/task";
import { stringify } from "safe-stable-stringify";
import { z } from "zod";
import { findAgent } from "../../agents/agents.ts";
import { ANONYMOUS, type Identity } from "../../auth/identity.ts";
import { requireRole, requireScopes } from "../../auth/permissions.ts";
import type { OperatorContext } from "../../request-context.ts";
import type { Runtime } from "../../runtime.ts";
import { checkFits } from "../../schema-checks.ts";
import { checkInputModes, defaultSkillId } from "../../tasks/negotiation.ts";
import { messageOfInput, requiredScopes } from "../start-task.ts";
import { GRACE_MS, tickAfter } from "./decisions.ts";

export const createRequestSchema = scheduleFieldsSchema.extend({
  agent: idSchema.optional().describe("Default: the default agent."),
  skill: idSchema.optional().describe("Not needed if the agent has one skill, or a default."),
  owner: scheduleFieldsSchema.shape.owner.describe(
    "The caller that the tasks belong to. Default: you. Another needs the role `admin`.",
  ),
});
export type CreateRequest = z.output<typeof createRequestSchema>;

/** With an idempotency key, a repeat gives the schedule that the first request made. */
export async function createSchedule(
  runtime: Runtime,
  { caller, idempotencyKey }: OperatorContext,
  request: CreateRequest,
): Promise<Schedule> {
  const { schedules, clock } = runtime.store;
  const { owner: named = caller, ...rule } = parseParams(z.custom<CreateRequest>().transform(toSchedule), request);
  const owner = { tenant: named.tenant ?? caller.tenant, subject: named.subject };
  requireRightToActFor(caller, owner);

  const agent = await findAgent(runtime, request.agent);
  const skill = findSkill(agent.skills, request.skill ?? defaultSkillId(agent));
  const what = `The skill ${JSON.stringify(skill.id)}`;
  const scopes = requiredScopes(agent, skill.id);
  requireScopes(caller, scopes, what);
  const message = messageOfInput("", rule.input);
  checkInputModes(message, skill.inputModes ?? agent.inputModes);
  checkFits(message, skill.inputSchema, `The input does not fit the skill ${JSON.stringify(skill.id)}`);

  const id = idempotencyKey === undefined ? randomUUID() : taskIdsOfKey(caller, `schedule ${idempotencyKey}`).id;
  const now = clock.now();
  const made: Schedule = {
    id,
    agent: agent.name,
    skill: skill.id,
    owner,
    rule,
    // With no authentication nobody holds scopes, and a deploy may add some.
    scopes: caller.method === "none" ? undefined : scopes,
    createdAt: now,
    nextAt: rule.at ?? tickAfter(rule, now),
    waiting: [],
    runs: [],
  };
  const create = async (known: Schedule | undefined): Promise<Schedule> => {
    if (known && contentOf(known) === contentOf(made)) return known;
    if (known)
      throw new A2AError(
        "INVALID_PARAMS",
        "This Idempotency-Key was used for another schedule. Use a new key for a new one.",
      );
    if ((rule.at ?? now) < now - GRACE_MS)
      throw new A2AError("INVALID_PARAMS", `Invalid parameters: at: ${request.at} has passed`);
    await schedules.requireRoom(owner.tenant);
    return made;
  };
  return (await schedules.update(id, create, { wake: true, audited: true })) ?? made;
}

/** An operator who could send tasks in another's name could also approve them. */
function requireRightToActFor(caller: Identity, { tenant, subject }: Owner): void {
  if (caller.method === "none" || (tenant === caller.tenant && subject === caller.subject)) return;
  requireRole(caller, "admin", "A schedule for another caller", tenant);
  // The calls that such a task makes are held to no scopes.
  if (subject === ANONYMOUS.subject)
    throw new A2AError(
      "INVALID_PARAMS",
      `With authentication, no caller is "${subject}". Give a subject such as "jwt:ann".`,
    );
}

function findSkill(skills: SkillManifest[], id: string | undefined): SkillManifest {
  const skill = skills.find((candidate) => candidate.id === id);
  if (skill) return skill;
  const problem = id === undefined ? "The agent has several skills" : `The agent has no skill ${JSON.stringify(id)}`;
  throw new A2AError(
    "INVALID_PARAMS",
    `${problem}. Set skill to one of: ${skills.map((each) => JSON.stringify(each.id)).join(", ")}.`,
  );
}

function contentOf({ agent, skill, owner, rule }: Schedule): string {
  return stringify([agent, skill, owner, rule]);
}
