import { randomInt } from "node:crypto";
import type { Child, Head } from "@longhaul/task";
import type { OutsideParts } from "./parts.ts";
import { ChildPoll } from "./poll.ts";

const MOST_REQUESTS_TO_ONE_AGENT = 64;
const MOST_SUBSCRIPTIONS = 1000;
const RETRY_WHEN_FULL_MS = 1000;

/** Keeps a worker's polls within bounds. Each agent has an allowance of its own, so one that hangs holds up no other. */
export class ChildPolls {
  readonly #parts: OutsideParts;
  readonly #requests: Map<string, Set<ChildPoll>> = new Map();
  readonly #subscriptions: Set<ChildPoll> = new Set();

  constructor(parts: OutsideParts) {
    this.#parts = parts;
  }

  /** Gives the time at which to poll again, if ever. */
  async take(parent: Head, child: Child, signal: AbortSignal): Promise<number | undefined> {
    const requests = this.#requests.get(child.agent) ?? new Set();
    this.#requests.set(child.agent, requests);
    if (requests.size >= MOST_REQUESTS_TO_ONE_AGENT)
      return this.#parts.store.clock.now() + randomInt(RETRY_WHEN_FULL_MS);

    const poll = new ChildPoll(this.#parts, parent, child, signal);
    requests.add(poll);
    try {
      return await poll.take(() => {
        if (this.#subscriptions.size >= MOST_SUBSCRIPTIONS) return false;
        requests.delete(poll);
        this.#subscriptions.add(poll);
        return true;
      });
    } finally {
      requests.delete(poll);
      this.#subscriptions.delete(poll);
    }
  }
}
