import type { Client, RequestOptions, TaskEvent } from "@longhaul/client";
import { longhaulMetadata, type Task } from "@longhaul/protocol";
import type { OutsideAgent } from "@longhaul/store";
import {
  asksCaller,
  type Change,
  type Child,
  findChild,
  forgetChild,
  type Head,
  isStopped,
  loseChild,
  relayOutput,
  reportChild,
  updateChild,
} from "@longhaul/task";
import { OutsideError } from "../../agents/outside/errors.ts";
import { type OutsideParts, REMOVED, traceHeaders } from "./parts.ts";
import { relayEvents, relaySnapshot, relaySnapshots, updatesIn } from "./relay.ts";
import { searchForChild } from "./search.ts";

const SHORTEST_GAP_MS = 100;
const LONGEST_GAP_MS = 30_000;
const LONGEST_GAP_WHILE_STREAMING_MS = 5000;
const LONGEST_RETRY_AFTER_MS = 3_600_000;
/** A subscription that brings nothing for this long is closed, so that a child which waits costs no connection. */
const IDLE_MS = 10_000;
/** For this long after a send, an agent's store may not have the task yet. */
const NOT_FOUND_GRACE_MS = 5000;
const GIVE_UP_AFTER_MS: number = 24 * 3_600_000;

/** When to poll again, if ever. */
type Next = number | undefined;

/** One poll of an outside child. All that it knows is in the parent's head, so any worker can take the next. */
export class ChildPoll {
  readonly #parts: OutsideParts;
  readonly #parent: Head;
  readonly #child: Child;
  readonly #call: Required<RequestOptions>;

  constructor(parts: OutsideParts, parent: Head, child: Child, signal: AbortSignal) {
    this.#parts = parts;
    this.#parent = parent;
    this.#child = child;
    this.#call = { signal, headers: traceHeaders(parent.trace) };
  }

  /** `onSubscribe` is asked whether there is room for a subscription. */
  async take(onSubscribe: () => boolean): Promise<Next> {
    const { agent: name, taskId, unwanted } = this.#child;
    const agent = await this.#parts.store.outsideAgents.find(name);
    if (!agent) return this.#giveUp(REMOVED);
    try {
      if (unwanted) return await this.#cancel(agent);
      return taskId === undefined ? undefined : await this.#follow(agent, taskId, onSubscribe);
    } catch (error) {
      if (error instanceof OutsideError) return this.#afterFailure(error);
      throw error;
    }
  }

  async #follow(agent: OutsideAgent, taskId: string, onSubscribe: () => boolean): Promise<Next> {
    const { key, stream, failingSince } = this.#child;
    const task = await this.#use(agent, (client) => client.getTask(taskId, { ...this.#call, historyLength: 0 }));
    const isCurrent = !stream || (await this.#relay(agent, task, stream.cursor, onSubscribe));
    if (failingSince !== undefined) await this.#edit((change) => updateChild(change, key, { failingSince: undefined }));
    if (!isCurrent) return this.#now + SHORTEST_GAP_MS;

    const { state } = task.status;
    if (!isStopped(state)) return this.#backOff(this.#child.sentAt, stream && LONGEST_GAP_WHILE_STREAMING_MS);
    await this.#edit((change) => reportChild(change, key, task));
    // A child that asks can also move on by itself.
    return asksCaller(state) ? this.#backOff(this.#child.sentAt) : undefined;
  }

  /** Whether the parent has all of the task's output, and the task is still the latest that we know of. */
  async #relay(agent: OutsideAgent, task: Task, cursor: number, onSubscribe: () => boolean): Promise<boolean> {
    const { parents } = this.#parts;
    const feed = { parents, parentId: this.#parent.id, key: this.#child.key };
    const known = agent.profile.isLonghaul ? lastEventIdOf(task) : undefined;
    const stopped = isStopped(task.status.state);
    if (known !== undefined) {
      if (known <= cursor) return true;
      const relay = (events: AsyncIterable<TaskEvent>): Promise<void> =>
        relayEvents({ ...feed, cursor, events }, known);
      if (onSubscribe() && (await this.#subscribe(agent, task.id, cursor, relay))) return false;
      // With no stream to be had, the output goes through in one piece when the task stops.
      if (!stopped) return true;
      const whole = { from: cursor, to: known, updates: updatesIn({ task }) };
      return (await parents.update(feed.parentId, (change) => relayOutput(change, feed.key, whole))) ?? false;
    }
    // The last snapshot stands whoever else is relaying. An earlier one may be older than theirs.
    const grew = await relaySnapshot(parents, feed.parentId, feed.key, task, stopped ? undefined : cursor);
    if (stopped || !grew || !onSubscribe()) return true;
    await this.#subscribe(agent, task.id, undefined, (events) =>
      relaySnapshots({ ...feed, cursor: cursor + 1, events }),
    );
    return false;
  }

  /** False if the agent's stream brought nothing. */
  async #subscribe(
    agent: OutsideAgent,
    taskId: string,
    cursor: number | undefined,
    relay: (events: AsyncIterable<TaskEvent>) => Promise<void>,
  ): Promise<boolean> {
    let hasBrought = false;
    const idle = new AbortController();
    const close = (): void => idle.abort();
    const timer = setTimeout(close, IDLE_MS);
    const call = { ...this.#call, cursor, signal: idle.signal };
    async function* events(client: Client): AsyncGenerator<TaskEvent> {
      for await (const event of client.subscribe(taskId, call)) {
        hasBrought = true;
        timer.refresh();
        yield event;
      }
    }
    this.#call.signal.addEventListener("abort", close);
    try {
      this.#call.signal.throwIfAborted();
      await this.#use(agent, (client) => relay(events(client)));
    } catch (error) {
      // The next read meets the same fault, if it is one that matters.
      if (error !== idle.signal.reason && !(error instanceof OutsideError)) throw error;
    } finally {
      clearTimeout(timer);
      this.#call.signal.removeEventListener("abort", close);
    }
    return hasBrought;
  }

  async #cancel(agent: OutsideAgent): Promise<Next> {
    const { key, outside, searchedAt } = this.#child;
    const taskId =
      this.#child.taskId ?? (outside && (await searchForChild(this.#parts.clients, agent, outside, this.#call)));
    if (taskId !== undefined) {
      await this.#use(agent, (client) => client.cancel(taskId, this.#call)).catch((error: unknown) => {
        // Any refusal is final: the task has ended, is gone, or cannot be canceled.
        if (!(error instanceof OutsideError) || error.isTransient) throw error;
      });
    } else if (searchedAt === undefined) {
      // A send may still be on its way. If its answer comes, that makes the child due at once.
      await this.#edit((change) => updateChild(change, key, { searchedAt: change.now }));
      return this.#now + agent.access.timeoutMs;
    }
    await this.#edit((change) => {
      // An id that has come in the meantime is yet to be canceled.
      if (findChild(change.head, key)?.taskId === this.#child.taskId) forgetChild(change, key);
    });
  }

  async #afterFailure(error: OutsideError): Promise<Next> {
    const { key, agent, sentAt = 0, failingSince } = this.#child;
    if (error.code === "RESPONSE_TOO_LARGE") return this.#giveUp(undefined);
    if (error.code === "TASK_NOT_FOUND" && this.#now - sentAt > NOT_FOUND_GRACE_MS)
      return this.#giveUp("The task no longer exists.");
    if (failingSince === undefined) {
      this.#parts.log.warn(
        { taskId: this.#parent.id, agent, problem: error.message },
        "a called agent does not answer",
      );
      await this.#edit((change) => {
        // Two polls can overlap, and the first failure counts.
        if (findChild(change.head, key)?.failingSince === undefined)
          updateChild(change, key, { failingSince: change.now });
      });
    } else if (this.#now - failingSince > GIVE_UP_AFTER_MS) {
      return this.#giveUp(`It has not answered for 24 hours. ${error.message}`);
    }
    return this.#backOff(failingSince) + Math.min(error.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS);
  }

  /** Fails the call. With no reason, that is because the task is too large to read. */
  async #giveUp(reason: string | undefined): Promise<undefined> {
    const { key, unwanted } = this.#child;
    await this.#edit((change) => {
      if (unwanted) forgetChild(change, key);
      else loseChild(change, key, reason);
    });
  }

  /** About a fifth of the time that has passed, so that the end is noticed that much late at most. */
  #backOff(since: number = this.#now, longestMs: number = LONGEST_GAP_MS): number {
    const gapMs = Math.min(Math.max((this.#now - since) / 5, SHORTEST_GAP_MS), longestMs);
    return this.#now + Math.round(gapMs * (1 - Math.random() / 4));
  }

  get #now(): number {
    return this.#parts.store.clock.now();
  }

  #use<Result>(agent: OutsideAgent, work: (client: Client) => Promise<Result>): Promise<Result> {
    return this.#parts.clients.use(agent, work);
  }

  #edit(edit: (change: Change) => void): Promise<void> {
    return this.#parts.parents.update(this.#parent.id, edit);
  }
}

function lastEventIdOf(task: Task): number | undefined {
  const id = longhaulMetadata(task).lastEventId;
  return typeof id === "number" ? id : undefined;
}
