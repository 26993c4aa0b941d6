import { FatalError, textOf } from "@longhaul/agent";
import type { Client, Reply } from "@longhaul/client";
import { activeTrace } from "@longhaul/infra";
import type { Task } from "@longhaul/protocol";
import { type OutsideAgent, outlastOutage } from "@longhaul/store";
import {
  adoptChild,
  asksCaller,
  type Change,
  type Child,
  type Delivery,
  findChild,
  fitsReport,
  isStopped,
  type Sending,
  updateChild,
} from "@longhaul/task";
import { OutsideError } from "../../agents/outside/errors.ts";
import { callMetadata } from "../delivery.ts";
import { type OutsideParts, REMOVED, traceHeaders } from "./parts.ts";
import { relaySnapshot } from "./relay.ts";
import { contextFor, hasMessage, searchForChild } from "./search.ts";

const LONGEST_TIMER_MS: number = 2 ** 31 - 1;

/**
 * Sends without waiting for the task. The request is not cut off when the run is: its answer holds the child's id,
 * without which neither the next run nor a cancel could be sure to find the child.
 */
export async function sendOutside(parts: OutsideParts, sending: Sending): Promise<Delivery> {
  const leftMs = (sending.expiresAt ?? Infinity) - parts.store.clock.now();
  if (leftMs <= 0) return { expired: true };
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<Delivery>((resolve) => {
    if (leftMs <= LONGEST_TIMER_MS) timer = setTimeout(resolve, leftMs, { expired: true });
  });
  return Promise.race([deliver(parts, sending), expiry]).finally(() => clearTimeout(timer));
}

async function deliver(parts: OutsideParts, sending: Sending): Promise<Delivery> {
  const { store } = parts;
  const { parent, link, route, message, signal } = sending;
  const [agent, record] = await outlastOutage(
    () => Promise.all([store.outsideAgents.find(route.agent), store.tasks.get(parent.id)]),
    signal,
  );
  const child = record && findChild(record.head, link.key);
  if (!agent) throw new FatalError(REMOVED);
  if (!child || child.unwanted) return { refusal: "The call is over.", tooLate: true };

  const send = new OutsideSend(parts, sending, agent);
  try {
    return await (message.taskId === undefined ? send.start(child) : send.answer(message.taskId));
  } catch (error) {
    if (!(error instanceof OutsideError) || error.isTransient) throw error;
    if (error.code === "RESPONSE_TOO_LARGE") return { oversized: true };
    return { refusal: error.message, tooLate: ["UNSUPPORTED_OPERATION", "TASK_NOT_FOUND"].includes(error.code) };
  }
}

class OutsideSend {
  readonly #parts: OutsideParts;
  readonly #sending: Sending;
  readonly #agent: OutsideAgent;
  readonly #headers: Record<string, string>;

  constructor(parts: OutsideParts, sending: Sending, agent: OutsideAgent) {
    this.#parts = parts;
    this.#sending = sending;
    this.#agent = agent;
    this.#headers = traceHeaders(activeTrace() ?? sending.parent.trace);
  }

  async start({ taskId, outside }: Child): Promise<Delivery> {
    if (taskId !== undefined) return { taskId };
    if (!outside) throw new Error("The child is not outside.");
    const { clients, parents } = this.#parts;
    const { parent, link, attempt, signal } = this.#sending;
    // A child that the run found when it began may have been sent to by the run before.
    const isRepeat = attempt > 1 || findChild(parent, link.key) !== undefined;
    const found = isRepeat && (await searchForChild(clients, this.#agent, outside, { headers: this.#headers, signal }));
    if (found) return this.#adopt(found);

    signal.throwIfAborted();
    const { task, message } = await this.#send(contextFor(this.#agent, outside));
    if (task && !this.#isFinal(task)) return this.#adopt(task.id);
    if (task && link.stream) await relaySnapshot(parents, parent.id, link.key, task);
    const delivery = task ? { ended: { ...task, history: undefined } } : message && { reply: message };
    return delivery && fitsReport(delivery) ? delivery : { oversized: true };
  }

  async answer(taskId: string): Promise<Delivery> {
    const { message, link } = this.#sending;
    // An agent that does not know a repeated message would take it as the answer to its next question.
    const before = this.#agent.profile.isLonghaul ? undefined : await this.#read(taskId);
    const isOver = before && (hasMessage(before, message.messageId) || !asksCaller(before.status.state));
    const reply = isOver ? undefined : await this.#send(message.contextId);
    if (before && reply?.message && !reply.task) {
      const { status } = await this.#read(taskId);
      // It has more to say, and still asks the same.
      if (JSON.stringify(status) === JSON.stringify(before.status))
        return { refusal: textOf(reply.message), tooLate: false };
    }
    await this.#edit((change) => {
      const { asked } = findChild(change.head, link.key) ?? {};
      // A question with no message and no time cannot be told from the next, so whatever is asked from now on is new.
      updateChild(change, link.key, { sentAt: change.now, asked: asked?.id === "" ? undefined : asked });
    });
    return { taskId };
  }

  async #send(contextId: string | undefined): Promise<Reply> {
    const { message, parent, route } = this.#sending;
    const { parts, messageId, taskId, metadata } = await this.#parts.store.files.share(parent, message);
    const { forwardIdentity, profile } = this.#agent;
    return this.#use((client) =>
      client.send(parts, {
        wait: false,
        messageId,
        // With a key, a Longhaul knows the repeat even for an agent that has `dedupe: false`.
        idempotencyKey: profile.isLonghaul ? messageId : undefined,
        taskId,
        contextId,
        skill: taskId === undefined ? route.skill : undefined,
        metadata,
        requestMetadata: callMetadata(this.#sending, forwardIdentity ? { onBehalfOf: { ...parent.owner } } : {}),
        headers: this.#headers,
      }),
    );
  }

  #read(taskId: string): Promise<Task> {
    return this.#use((client) => client.getTask(taskId, { headers: this.#headers, historyLength: 100 }));
  }

  /** Some agents keep no task once they have answered, so one that has ended is not read again. A Longhaul keeps it. */
  #isFinal({ status: { state } }: Task): boolean {
    return !this.#agent.profile.isLonghaul && isStopped(state) && !asksCaller(state);
  }

  /** Records the child. If two workers have each made one, the first to get here stands, and the other is canceled. */
  async #adopt(taskId: string): Promise<Delivery> {
    const { key } = this.#sending.link;
    const standing = await this.#edit((change) => {
      const child = findChild(change.head, key);
      if (child && child.taskId === undefined) adoptChild(change, child, taskId);
      return child && (child.taskId ?? taskId);
    });
    if (standing !== taskId) await this.#use((client) => client.cancel(taskId)).catch(() => {});
    return { taskId: standing ?? taskId };
  }

  #use<Result>(work: (client: Client) => Promise<Result>): Promise<Result> {
    return this.#parts.clients.use(this.#agent, work);
  }

  #edit<Result>(decide: (change: Change) => Result): Promise<Result | undefined> {
    const { parent, signal } = this.#sending;
    return outlastOutage(() => this.#parts.parents.update(parent.id, decide), signal);
  }
}
