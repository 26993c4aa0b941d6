import { Destinations, type GuardedFetch, guardedFetch, type Logger } from "@longhaul/infra";
import { outlastOutage, type Store, type TaskRecord } from "@longhaul/store";
import {
  type Actor,
  type Delivery,
  type DetachedSending,
  findChild,
  type Route,
  type Sending,
  type Target,
} from "@longhaul/task";
import { isHealthy } from "../agents/outside/health.ts";
import type { SendMessage } from "../runtime.ts";
import { type LocalParts, syncLocalChild } from "./local-child.ts";
import { sendLocally } from "./local-send.ts";
import { OutsideClients } from "./outside/clients.ts";
import type { OutsideParts } from "./outside/parts.ts";
import { ChildPolls } from "./outside/polls.ts";
import { sendOutside } from "./outside/send.ts";
import { Parents } from "./parents.ts";
import { type Candidate, chooseRoute, describeTarget, matches } from "./routing.ts";

export interface CallsOptions {
  store: Store;
  /** The worker. */
  actor: Actor;
  log: Logger;
  /** Sends to an agent of this installation. */
  sendMessage: SendMessage;
  /** The private destinations that outside agents may be at. Default: none. */
  pushAllow?: string[];
}

/** All that a worker does between a task and the tasks that it calls. */
export class Calls {
  /** For the requests that adapters make. */
  readonly fetch: GuardedFetch;
  readonly #parts: LocalParts & OutsideParts;
  readonly #polls: ChildPolls;
  readonly #sendMessage: SendMessage;

  constructor({ sendMessage, store, actor, log, pushAllow }: CallsOptions) {
    const destinations = new Destinations(pushAllow);
    const clients = new OutsideClients(store, destinations, log);
    this.fetch = guardedFetch(destinations);
    this.#parts = { store, actor, log, clients, parents: new Parents(store, actor) };
    this.#polls = new ChildPolls(this.#parts);
    this.#sendMessage = sendMessage;
  }

  /** Throws if no agent can take the call. */
  async route(target: Target, signal: AbortSignal): Promise<Route> {
    const route = chooseRoute(await outlastOutage(() => this.#candidates(target), signal), target, Math.random());
    if (route) return route;
    throw new Error(
      `No healthy agent ${target.localOnly ? "of this installation " : ""}has ${describeTarget(target)}.`,
    );
  }

  /** Throws if the agent cannot be reached. */
  send(sending: Sending | DetachedSending): Promise<Delivery> {
    if ("link" in sending && sending.route.outside) return sendOutside(this.#parts, sending);
    return outlastOutage(() => sendLocally(this.#parts.store, this.#sendMessage, sending), sending.signal);
  }

  /** For when a child has news. */
  async updateParent(child: TaskRecord): Promise<undefined> {
    const { parent } = child.head;
    if (parent) await syncLocalChild(this.#parts, parent.taskId, parent.key, child);
  }

  /** For when a parent has begun to wait for a child, or no longer wants it. Gives the time of the next check, if any. */
  async checkChild({ head }: TaskRecord, key: string, signal: AbortSignal): Promise<number | undefined> {
    const child = findChild(head, key);
    if (child?.outside) return this.#polls.take(head, child, signal);
    const taskId = child?.taskId;
    if (taskId === undefined) return undefined;
    const awaited = head.waits.some((wait) => wait.child === key);
    const record = await this.#parts.store.tasks.get(taskId);
    await syncLocalChild(this.#parts, head.id, key, record ?? (awaited ? "deleted" : undefined));
  }

  /** Reads an outside agent's card again. Gives the time of the next check, unless the agent has been removed. */
  checkCard(name: string): Promise<number | undefined> {
    return this.#parts.clients.checkCard(name);
  }

  /** Of two agents with one name, only the local one counts. */
  async #candidates(target: Target): Promise<Candidate[]> {
    const { registry, outsideAgents, clock } = this.#parts.store;
    const versions = await registry.versions((manifest) => matches(manifest, target));
    const local = versions.map(({ manifest, live }) => ({ ...manifest, healthy: live }));
    if (target.localOnly) return local;
    const taken = new Set((await registry.list()).map(({ name }) => name));
    if (target.agent !== undefined && taken.has(target.agent)) return local;

    const registered =
      target.agent === undefined ? await outsideAgents.list() : [await outsideAgents.find(target.agent)];
    const outside = registered.flatMap((agent): Candidate[] => {
      if (!agent || taken.has(agent.name)) return [];
      const { name, weight, profile } = agent;
      return [{ ...profile, name, weight, healthy: isHealthy(agent, clock.now()), outside: true }];
    });
    return [...local, ...outside];
  }
}
