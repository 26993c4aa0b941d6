import type { AgentManifest, JsonObject } from "@longhaul/protocol";
import type { Route, Target } from "@longhaul/task";
import semver from "semver";
import { defaultSkillId } from "../tasks/negotiation.ts";

/** One version of an agent that a call could go to. */
export interface Candidate extends Pick<AgentManifest, "name" | "version" | "weight" | "defaultSkill"> {
  skills: { id: string; outputSchema?: JsonObject }[];
  /** A local agent has a live worker; an outside one answers. */
  healthy: boolean;
  outside?: true;
}

/**
 * Of each agent that matches, takes the highest healthy version; then draws among those by weight. A local agent that
 * is called by name need not be healthy: its task waits for a worker, as any other does. `random` is from 0 up to 1.
 */
export function chooseRoute(candidates: Candidate[], target: Target, random: number): Route | undefined {
  const named = target.agent !== undefined;
  const eligible = candidates.filter(
    (candidate) =>
      matches(candidate, target) &&
      (named ? candidate.healthy || !candidate.outside : candidate.healthy && candidate.weight > 0),
  );
  eligible.sort((a, b) => Number(b.healthy) - Number(a.healthy) || semver.rcompare(versionOf(a), versionOf(b)));
  const best = eligible.filter(
    (candidate, index) => eligible.findIndex(({ name }) => name === candidate.name) === index,
  );

  let point = random * best.reduce((sum, { weight }) => sum + weight, 0);
  const chosen = best.find(({ weight }) => {
    point -= weight;
    return point < 0 || named;
  });
  if (!chosen) return undefined;

  const { name: agent, version, outside, skills } = chosen;
  const skillId = target.skill ?? defaultSkillId(chosen);
  return {
    agent,
    version,
    outside,
    skill: target.skill,
    outputSchema: skills.find(({ id }) => id === skillId)?.outputSchema,
  };
}

export function describeTarget({ agent, skill, version }: Target): string {
  const traits = [
    agent && `the name ${JSON.stringify(agent)}`,
    skill && `the skill ${JSON.stringify(skill)}`,
    version && `a version in ${version}`,
  ];
  return traits.filter(Boolean).join(" and ");
}

export function matches(candidate: Omit<Candidate, "healthy">, { agent, skill, version }: Target): boolean {
  return (
    (agent === undefined || candidate.name === agent) &&
    (skill === undefined || candidate.skills.some(({ id }) => id === skill)) &&
    (version === undefined || semver.satisfies(versionOf(candidate), version))
  );
}

/** An outside agent's card may give a version such as "2" or "v1.0". */
function versionOf({ version }: { version: string }): string {
  return semver.valid(version) ?? semver.coerce(version)?.version ?? "0.0.0";
}
