import { ANONYMOUS, type Identity } from "@longhaul/auth";
import type { Call, Operations } from "@longhaul/operations";
import { A2AError } from "@longhaul/protocol";
import { isOutage, type Store } from "@longhaul/store";
import { activeTrace } from "@longhaul/telemetry";
import semver from "semver";
import { callMetadata, type Delivery, type Sending } from "./delivery.ts";

/** Sends as the parent's owner, through the operation that every caller uses, so the child's rules and checks all apply. */
export async function sendLocally(store: Store, operations: Operations, sending: Sending): Promise<Delivery> {
  const { parent, link, route, ids, signal } = sending;
  const message = await store.blobs.resolve(parent, sending.message);
  // A request's receipt lapses after a day. The child's own id does not.
  if (message.taskId === undefined && (await store.tasks.read(ids.id))) return { taskId: ids.id };

  const versions = (await store.registry.versions(({ name }) => name === route.agent)).map(({ manifest }) => manifest);
  const agent =
    versions.find(({ version }) => version === route.version) ??
    versions.find(
      ({ version }) => message.taskId !== undefined || semver.major(version) === semver.major(route.version),
    );
  if (!agent) throw new Error(`no worker runs its version ${route.version} any more`);

  const call: Call = {
    agent: agent.name,
    caller: identityOf(sending),
    protocolVersion: "1.0",
    signal,
    idempotencyKey: message.messageId,
    extensions: [],
    trace: activeTrace() ?? parent.trace,
    fromTask: { parent: link, agent, ids },
  };
  try {
    const configuration = { returnImmediately: true, historyLength: 0 };
    await operations.sendMessage(call, { message, metadata: callMetadata(sending), configuration });
    return { taskId: ids.id };
  } catch (error) {
    if (!(error instanceof A2AError) || isOutage(error)) throw error;
    return { refusal: error.message, tooLate: error.reason === "UNSUPPORTED_OPERATION" };
  }
}

function identityOf({ parent: { owner }, details: { roles = [], scopes = [] } }: Sending): Identity {
  return { ...owner, roles, scopes, method: owner.subject === ANONYMOUS.subject ? "none" : "task" };
}
