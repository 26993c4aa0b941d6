import {
  A2AError,
  type AgentManifest,
  type Message,
  type Part,
  type SendMessageRequest,
  type SkillManifest,
} from "@longhaul/protocol";

/** The skill that a public card lists when all of the agent's own are extended. Naming it is like naming none. */
export const GENERAL_SKILL_ID = "general";

/** The skill of a request that names none: the only one, or else the agent's default. */
export function defaultSkillId(agent: { skills: { id: string }[]; defaultSkill?: string }): string | undefined {
  return agent.skills.length === 1 ? agent.skills[0]?.id : agent.defaultSkill;
}

/** The skill that `metadata.skill` names, or else the default one. */
export function chooseSkill(agent: AgentManifest, { message, metadata }: SendMessageRequest): SkillManifest {
  const { skills } = agent;
  const named = message.metadata?.skill ?? metadata?.skill;
  const listed = skills.filter(({ extended }) => !extended);
  const isGeneral = named === GENERAL_SKILL_ID && listed.length === 0 && !skills.some(({ id }) => id === named);
  const id = (isGeneral ? undefined : named) ?? defaultSkillId(agent);
  const skill = skills.find((candidate) => candidate.id === id);
  if (skill) return skill;
  const problem =
    id === undefined ? "The agent has several skills" : `The agent has no skill ${JSON.stringify(id).slice(0, 200)}`;
  const choices = listed.map((choice) => JSON.stringify(choice.id)).join(", ") || "the skills on its extended card";
  throw new A2AError("INVALID_PARAMS", `${problem}. Set metadata.skill to one of: ${choices}.`);
}

/** The agent's own extensions that the caller asked for. Unknown ones are ignored, and a required one must be there. */
export function activeExtensions(agent: AgentManifest, asked: string[]): string[] {
  const missing = agent.extensions.find(({ uri, required }) => required && !asked.includes(uri));
  if (missing) {
    const problem = `The agent requires the extension ${missing.uri}. Name it in the A2A-Extensions header.`;
    throw new A2AError("EXTENSION_SUPPORT_REQUIRED", problem, { metadata: { uri: missing.uri } });
  }
  return agent.extensions.map(({ uri }) => uri).filter((uri) => asked.includes(uri));
}

export function checkInputModes({ parts }: Message, accepted: string[]): void {
  for (const [index, part] of parts.entries()) {
    const type = mediaTypeOf(part);
    if (accepted.some((mode) => overlap(mode, type))) continue;
    const problem = `message.parts[${index}] is ${type.slice(0, 200)}, and the agent accepts ${accepted.join(", ")}.`;
    throw new A2AError("CONTENT_TYPE_NOT_SUPPORTED", problem);
  }
}

export function checkOutputModes(wanted: string[], produced: string[]): void {
  if (wanted.length === 0 || wanted.some((type) => produced.some((mode) => overlap(mode, type)))) return;
  throw new A2AError(
    "CONTENT_TYPE_NOT_SUPPORTED",
    `acceptedOutputModes has none of what the agent produces: ${produced.join(", ")}.`,
  );
}

function mediaTypeOf({ mediaType, text, data }: Part): string {
  if (mediaType) return mediaType;
  if (text !== undefined) return "text/plain";
  return data === undefined ? "application/octet-stream" : "application/json";
}

/** Either side may have wildcards. Case and parameters do not count, and a bare `text` means `text/*`. */
export function overlap(left: string, right: string): boolean {
  const [a = [], b = []] = [left, right].map((type) => type.replace(/;.*/s, "").trim().toLowerCase().split("/"));
  return [0, 1].every((at) => [a[at] ?? "*", b[at] ?? "*"].includes("*") || a[at] === b[at]);
}
