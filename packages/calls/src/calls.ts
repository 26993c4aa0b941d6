import type { Recorder } from "@longhaul/audit";
import { type Actor, findChild } from "@longhaul/lifecycle";
import { Operations } from "@longhaul/operations";
import type { Logger } from "@longhaul/platform";
import { type DueItem, outlastOutage, type Store, type TaskRecord } from "@longhaul/store";
import type { Delivery, Sending } from "./delivery.ts";
import { type LocalParts, syncLocalChild } from "./local-child.ts";
import { sendLocally } from "./local-send.ts";
import { Parents } from "./parents.ts";
import { type Candidate, chooseRoute, describeTarget, matches, type Route, type Target } from "./routing.ts";

export interface CallsOptions {
  store: Store;
  /** The worker. */
  actor: Actor;
  log: Logger;
  audit?: Recorder;
}

/** All that a worker does between a task and the tasks that it calls. */
export class Calls {
  readonly #parts: LocalParts;
  readonly #operations: Operations;

  constructor({ audit, store, actor, log }: CallsOptions) {
    this.#parts = { store, actor, parents: new Parents(store, actor) };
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
    return outlastOutage(() => sendLocally(this.#parts.store, this.#operations, sending), sending.signal);
  }

  /** For when a child has news. */
  async updateParent(child: TaskRecord): Promise<undefined> {
    const { parent } = child.head;
    if (parent) await syncLocalChild(this.#parts, parent.taskId, parent.key, child);
  }

  /** For when a parent has begun to wait for a child, or no longer wants it. Gives the time at which to look again. */
  async lookAtChild({ head }: TaskRecord, { part: key = "" }: DueItem): Promise<number | undefined> {
    const taskId = findChild(head, key)?.taskId;
    if (taskId === undefined) return undefined;
    const awaited = head.waits.some((wait) => wait.child === key);
    const record = await this.#parts.store.tasks.read(taskId);
    await syncLocalChild(this.#parts, head.id, key, record ?? (awaited ? "deleted" : undefined));
  }

  async #candidates(target: Target): Promise<Candidate[]> {
    const versions = await this.#parts.store.registry.versions((manifest) => matches(manifest, target));
    return versions.map(({ manifest, live }) => ({ ...manifest, healthy: live }));
  }
}
