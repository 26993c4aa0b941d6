import type { AgentManifest } from "@longhaul/agent";
import type { Handlers, WireCall } from "@longhaul/http";
import type { Operations } from "@longhaul/operations";
import { A2AError, type AgentCard, type SecuritySchemes } from "@longhaul/protocol";
import { extendedCard, hasExtendedCard } from "./card.ts";
import type { CardSigner } from "./card-signer.ts";
import type { InterfacesOf } from "./interfaces.ts";

/** All eleven operations, for any transport. */
export function createHandlers(
  operations: Operations,
  interfacesOf: InterfacesOf,
  signer: CardSigner,
): Required<Handlers> {
  return {
    sendMessage: operations.sendMessage.bind(operations),
    sendStreamingMessage: operations.sendStreamingMessage.bind(operations),
    getTask: operations.getTask.bind(operations),
    listTasks: operations.listTasks.bind(operations),
    cancelTask: operations.cancelTask.bind(operations),
    subscribeToTask: operations.subscribeToTask.bind(operations),
    createTaskPushNotificationConfig: operations.createTaskPushNotificationConfig.bind(operations),
    getTaskPushNotificationConfig: operations.getTaskPushNotificationConfig.bind(operations),
    listTaskPushNotificationConfigs: operations.listTaskPushNotificationConfigs.bind(operations),
    deleteTaskPushNotificationConfig: operations.deleteTaskPushNotificationConfig.bind(operations),
    getExtendedAgentCard: async (call) => {
      const card = await operations.getExtendedAgentCard(call, (agent) =>
        describeExtended(agent, call, interfacesOf, operations.gate.schemes),
      );
      // 0.3 spells this card in two ways and has no canonical form, so no signature would fit.
      return call.protocolVersion === "1.0" ? signer.sign(card) : card;
    },
  };
}

async function describeExtended(
  agent: AgentManifest,
  call: WireCall,
  interfacesOf: InterfacesOf,
  schemes: SecuritySchemes | undefined,
): Promise<AgentCard> {
  if (!hasExtendedCard(agent) && !call.anyCard) {
    // 1.0 keeps "not configured" for an agent that declares an extended card and has none.
    const reason = call.protocolVersion === "1.0" ? "UNSUPPORTED_OPERATION" : "EXTENDED_AGENT_CARD_NOT_CONFIGURED";
    throw new A2AError(reason, `The agent ${agent.name} has no extended card. Its public card lists every skill.`);
  }
  return extendedCard(agent, await interfacesOf(agent, call.rootUrl, call.agent), schemes);
}
