import type { Operations } from "@longhaul/operations";
import type { AgentManifest } from "@longhaul/protocol";
import { type AgentInterface, PROTOCOL_VERSIONS } from "@longhaul/protocol";

const HTTP_BINDINGS = ["JSONRPC", "HTTP+JSON"];

/** Gives the `host:port` of gRPC for callers who reach the gateway at `rootUrl`, or undefined if it is not served. */
export type GrpcAddress = (rootUrl: string) => string | undefined;

/** Lists where an agent answers, the preferred first. `name` is undefined when it was reached as the default agent. */
export type InterfacesOf = (
  agent: AgentManifest,
  rootUrl: string,
  name: string | undefined,
) => Promise<AgentInterface[]>;

/** The base URL of an agent or, with no name, of the default agent. */
export function agentUrl(rootUrl: string, name: string | undefined): string {
  return name === undefined ? `${rootUrl}/a2a` : `${rootUrl}/agents/${encodeURIComponent(name)}`;
}

export function interfaceLister(operations: Operations, grpcAddress: GrpcAddress): InterfacesOf {
  /** All agents share the gRPC port. 1.0 tells them apart by `tenant`; a 0.3 card can point only to the default one. */
  async function overGrpc(url: string, protocolVersion: string, name: string | undefined): Promise<AgentInterface[]> {
    const entry = { url, protocolBinding: "GRPC", protocolVersion };
    if (name === undefined) return [entry];
    if (protocolVersion === "1.0") return [{ ...entry, tenant: name }];
    const defaultAgent = await operations.agent().catch(() => undefined);
    return defaultAgent?.name === name ? [entry] : [];
  }

  return async (agent, rootUrl, name) => {
    const url = agentUrl(rootUrl, name);
    const grpc = grpcAddress(rootUrl);
    const interfaces: AgentInterface[] = [];
    for (const protocolVersion of PROTOCOL_VERSIONS.filter((version) => agent.protocolVersions.includes(version))) {
      interfaces.push(...HTTP_BINDINGS.map((protocolBinding) => ({ url, protocolBinding, protocolVersion })));
      if (grpc) interfaces.push(...(await overGrpc(grpc, protocolVersion, name)));
    }
    return interfaces;
  };
}
