import type { Recorder } from "@longhaul/audit";
import { type Actor, findChild } from "@longhaul/lifecycle";
import { Operations } from "@longhaul/operations";
import { Destinations } from "@longhaul/outbound";
import { isHealthy } from "@longhaul/outside";
import type { Logger } from "@longhaul/platform";
import { type DueItem, type Errand, outlastOutage, type Store, type TaskRecord } from "@longhaul/store";
import type { Delivery, Sending } from "./delivery.ts";
import { type LocalParts, syncLocalChild } from "./local-child.ts";
import { sendLocally } from "./local-send.ts";
import { Lines } from "./outside/lines.ts";
import { Looks } from "./outside/looks.ts";
import type { OutsideParts } from "./outside/parts.ts";
import { sendOutside } from "./outside/send.ts";
import { Parents } from "./parents.ts";
import { type Candidate, chooseRoute, describeTarget, matches, type Route, type Target } from "./routing.ts";

export interface CallsOptions {
  store: Store;
  /** The worker. */
  actor: Actor;
  log: Logger;
  audit?: Recorder;
  /** The private destinations that outside agents may be at. Default: none. */
  pushAllow?: string[];
}

/** All that a worker does between a task and the tasks that it calls. */
export class Calls {
  readonly #parts: LocalParts & OutsideParts;
  readonly #looks: Looks;
  readonly #operations: Operations;

  constructor({ audit, store, actor, log, pushAllow }: CallsOptions) {
    const lines = new Lines(store, new Destinations(pushAllow), log);
    this.#parts = { store, actor, log, lines, parents: new Parents(store, actor) };
    this.#looks = new Looks(this.#parts);
    this.#operations = new Operations({ store, log, audit });
  }

  /** Throws if no agent can take the call. */
  async route(target: Target, signal: AbortSignal): Promise<Route> {
    const route = chooseRoute(await outlastOutage(() => this.#candidates(target), signal), target, Math.random());
    if (route) return route;
    throw new Error(`No healthy agent has ${describeTarget(target)}.`);
  }

  /** Throws if the agent cannot be reached. */
  send(sending: Sending): Promise<Delivery> {
    if (sending.route.outside) return sendOutside(this.#parts, sending);
    return outlastOutage(() => sendLocally(this.#parts.store, this.#operations, sending), sending.signal);
  }

  /** For when a child has news. */
  async updateParent(child: TaskRecord): Promise<undefined> {
    const { parent } = child.head;
    if (parent) await syncLocalChild(this.#parts, parent.taskId, parent.key, child);
  }

  /** For when a parent has begun to wait for a child, or no longer wants it. An outside child makes an errand of it. */
  async lookAtChild({ head }: TaskRecord, { part: key = "" }: DueItem): Promise<Errand | undefined> {
    const child = findChild(head, key);
    if (child?.outside) return (signal) => this.#looks.take(head, child, signal);
    const taskId = child?.taskId;
    if (taskId === undefined) return undefined;
    const awaited = head.waits.some((wait) => wait.child === key);
    const record = await this.#parts.store.tasks.read(taskId);
    await syncLocalChild(this.#parts, head.id, key, record ?? (awaited ? "deleted" : undefined));
  }

  /** Reads the outside agents' cards that are due. */
  checkCards(): Promise<void> {
    return this.#parts.lines.checkCards();
  }

  /** Of two agents with one name, only the local one counts. */
  async #candidates(target: Target): Promise<Candidate[]> {
    const { registry, outsideAgents, clock } = this.#parts.store;
    const versions = await registry.versions((manifest) => matches(manifest, target));
    const local = versions.map(({ manifest, live }) => ({ ...manifest, healthy: live }));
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
