import { A2AError, type AgentManifest } from "@longhaul/protocol";
import { requireScopes } from "../auth/permissions.ts";
import { requireAgent } from "../auth/token-limits.ts";
import type { RequestContext } from "../request-context.ts";
import type { Runtime } from "../runtime.ts";

export async function findAgent({ store, defaultAgent }: Runtime, wanted: string | undefined): Promise<AgentManifest> {
  const name = wanted ?? defaultAgent;
  const agent = name === undefined ? (await store.registry.list())[0] : await store.registry.find(name);
  if (agent) return agent;
  const problem = name === undefined ? "No agent has registered yet." : `There is no agent ${JSON.stringify(name)}.`;
  throw new A2AError(
    "AGENT_NOT_FOUND",
    `${problem} An agent exists once a worker has loaded it. GET /agents lists them.`,
  );
}

/** The agent that a request is for, if the caller has its scopes and it speaks the request's version of the protocol. */
export async function calledAgent(runtime: Runtime, context: RequestContext): Promise<AgentManifest> {
  const chosen = (context.fromTask ?? context.fromTrigger)?.agent;
  const agent = chosen ?? (await findAgent(runtime, context.agent));
  context.report?.askedFor(context.agent, agent.name);
  requireAgent(context.caller, agent.name);
  requireScopes(context.caller, agent.scopes, `The agent ${agent.name}`);
  if (chosen || agent.protocolVersions.includes(context.protocolVersion)) return agent;
  const spoken = agent.protocolVersions.join(" and ");
  throw new A2AError(
    "VERSION_NOT_SUPPORTED",
    `The agent ${agent.name} speaks only A2A ${spoken}. Set the A2A-Version header.`,
  );
}
