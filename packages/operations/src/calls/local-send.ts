import { activeTrace } from "@longhaul/infra";
import { A2AError } from "@longhaul/protocol";
import { isOutage, type Store } from "@longhaul/store";
import type { Delivery, DetachedSending, ParentLink } from "@longhaul/task";
import semver from "semver";
import { ANONYMOUS, type Identity } from "../auth/identity.ts";
import type { RequestContext } from "../request-context.ts";
import type { SendMessage } from "../runtime.ts";
import { callMetadata } from "./delivery.ts";

/** An hour less than a request's receipt lasts. */
const RECEIPT_TRUSTED_MS: number = 23 * 3_600_000;

/** Sends as the parent's owner, through the operation that every caller uses, so the child's rules and checks all apply. */
export async function sendLocally(
  store: Store,
  sendMessage: SendMessage,
  sending: DetachedSending & { link?: ParentLink },
): Promise<Delivery> {
  const { parent, link, route, ids, signal } = sending;
  const message = await store.files.resolve(parent, sending.message);
  // A rerun takes over the calls of an older task.
  const since = parent.rerunOf === undefined ? parent.createdAt : 0;
  if (message.taskId === undefined && (await isMade(store, ids.id, since))) return { taskId: ids.id };

  const versions = (await store.registry.versions(({ name }) => name === route.agent)).map(({ manifest }) => manifest);
  const agent =
    versions.find(({ version }) => version === route.version) ??
    versions.find(
      ({ version }) => message.taskId !== undefined || semver.major(version) === semver.major(route.version),
    );
  if (!agent) throw new Error(`no worker runs its version ${route.version} any more`);

  const context: RequestContext = {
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
    await sendMessage(context, { message, metadata: callMetadata(sending), configuration });
    return { taskId: ids.id };
  } catch (error) {
    if (!(error instanceof A2AError) || isOutage(error)) throw error;
    return { refusal: error.message, tooLate: error.reason === "UNSUPPORTED_OPERATION" };
  }
}

/**
 * Whether a task exists that was first sent at `since` or later. A request's receipt lapses after a day, and the task's
 * own id does not. Until then the receipt stops a repeat, so the answer need not wait for the database.
 */
export async function isMade(
  { tasks, clock }: Pick<Store, "tasks" | "clock">,
  id: string,
  since: number,
): Promise<boolean> {
  return (await (clock.now() - since < RECEIPT_TRUSTED_MS ? tasks.getLive(id) : tasks.get(id))) !== undefined;
}

function identityOf({ parent: { owner }, details: { roles = [], scopes = [] } }: DetachedSending): Identity {
  return { ...owner, roles, scopes, method: owner.subject === ANONYMOUS.subject ? "none" : "task" };
}
