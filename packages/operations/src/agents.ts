import type { AgentManifest } from "@longhaul/agent";
import { A2AError } from "@longhaul/protocol";
import type { Call } from "./call.ts";
import { requireScopes } from "./permissions.ts";
import type { Runtime } from "./runtime.ts";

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

/** The agent that a call is for, if the caller has its scopes and it speaks the call's version of the protocol. */
export async function calledAgent(runtime: Runtime, call: Call): Promise<AgentManifest> {
  const agent = call.fromTask?.agent ?? (await findAgent(runtime, call.agent));
  call.report?.askedFor(call.agent, agent.name);
  requireScopes(call.caller, agent.scopes, `The agent ${agent.name}`);
  if (call.fromTask || agent.protocolVersions.includes(call.protocolVersion)) return agent;
  const spoken = agent.protocolVersions.join(" and ");
  throw new A2AError(
    "VERSION_NOT_SUPPORTED",
    `The agent ${agent.name} speaks only A2A ${spoken}. Set the A2A-Version header.`,
  );
}
