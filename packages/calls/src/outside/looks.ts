import { randomInt } from "node:crypto";
import type { Child, Head } from "@longhaul/lifecycle";
import { Look } from "./look.ts";
import type { OutsideParts } from "./parts.ts";

const MOST_REQUESTS_TO_ONE_AGENT = 64;
const MOST_SUBSCRIPTIONS = 1000;
const STEP_ASIDE_MS = 1000;

/** Keeps a worker's looks within bounds. Each agent has an allowance of its own, so one that hangs holds up no other. */
export class Looks {
  readonly #parts: OutsideParts;
  readonly #requests: Map<string, Set<Look>> = new Map();
  readonly #subscriptions: Set<Look> = new Set();

  constructor(parts: OutsideParts) {
    this.#parts = parts;
  }

  /** Gives the time at which to look again, if ever. */
  async take(parent: Head, child: Child, signal: AbortSignal): Promise<number | undefined> {
    const requests = this.#requests.get(child.agent) ?? new Set();
    this.#requests.set(child.agent, requests);
    if (requests.size >= MOST_REQUESTS_TO_ONE_AGENT) return this.#parts.store.clock.now() + randomInt(STEP_ASIDE_MS);

    const look = new Look(this.#parts, parent, child, signal);
    requests.add(look);
    try {
      return await look.take(() => {
        if (this.#subscriptions.size >= MOST_SUBSCRIPTIONS) return false;
        requests.delete(look);
        this.#subscriptions.add(look);
        return true;
      });
    } finally {
      requests.delete(look);
      this.#subscriptions.delete(look);
    }
  }
}
