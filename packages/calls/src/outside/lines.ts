import type { Client } from "@longhaul/client";
import type { Destinations } from "@longhaul/outbound";
import {
  afterCall,
  afterCheck,
  isHealthy,
  type Line,
  LineError,
  type OutsideAgent,
  openLine,
  problemOf,
} from "@longhaul/outside";
import type { Logger } from "@longhaul/platform";
import type { Store } from "@longhaul/store";
import { metrics } from "@longhaul/telemetry";
import { LRUCache } from "lru-cache";

const CHECKS_AT_A_TIME = 100;
const CHECK_TIMEOUT_MS = 10_000;

/** A worker's lines to the outside agents. How each request goes is entered in the agent's health. */
export class Lines {
  readonly #store: Store;
  readonly #destinations: Destinations;
  readonly #log: Logger;
  readonly #lines: LRUCache<string, Promise<Line>> = new LRUCache({ max: 1000 });

  constructor(store: Store, destinations: Destinations, log: Logger) {
    this.#store = store;
    this.#destinations = destinations;
    this.#log = log;
  }

  /** Throws a `LineError` if the agent refuses or cannot be reached. */
  async use<Result>(agent: OutsideAgent, work: (client: Client) => Promise<Result>): Promise<Result> {
    const result = await this.useAside(agent, work);
    await this.#recordCall(agent, undefined);
    return result;
  }

  /** For a request whose success does not show that calls work, such as the search between two failed sends. */
  async useAside<Result>(agent: OutsideAgent, work: (client: Client) => Promise<Result>): Promise<Result> {
    const line = await this.#lineTo(agent);
    return line.use(work).catch(async (error: unknown) => {
      // A refusal counts neither way: it may be the client's own, with no request made.
      if (error instanceof LineError && error.isDown) await this.#recordCall(agent, error.message);
      throw error;
    });
  }

  /** Reads the cards that are due. Workers share them out. */
  async checkCards(): Promise<void> {
    const { outsideAgents } = this.#store;
    const agents = await Promise.all(
      (await outsideAgents.takeChecks(CHECKS_AT_A_TIME)).map((name) => outsideAgents.find(name)),
    );
    await Promise.all(agents.map((agent) => agent && this.#checkCard(agent)));
  }

  async #checkCard(agent: OutsideAgent): Promise<void> {
    const line = await this.#lineTo(agent);
    const found = await line.readProfile(AbortSignal.timeout(CHECK_TIMEOUT_MS)).catch((error: unknown) => ({
      problem: error instanceof LineError ? error.message : `No card came within ${CHECK_TIMEOUT_MS} ms.`,
    }));
    await this.#record(agent, (known, now) => afterCheck(known, found, now));
  }

  /** A note on health that cannot be stored is not worth losing the agent's answer over. */
  #recordCall(agent: OutsideAgent, problem: string | undefined): Promise<void> {
    return this.#record(agent, (known, now) => afterCall(known, problem, now)).catch(() => {});
  }

  async #record(agent: OutsideAgent, edit: (known: OutsideAgent, now: number) => OutsideAgent): Promise<void> {
    const now = this.#store.clock.now();
    if (edit(agent, now) === agent) return;
    const { before, after } = await this.#store.outsideAgents.update(agent.name, (known) =>
      // What a request showed does not hold for an agent that has been registered anew since.
      known?.registeredAt === agent.registeredAt ? edit(known, now) : known,
    );
    if (!before || !after || isHealthy(before, now) === isHealthy(after, now)) return;
    if (isHealthy(after, now)) this.#log.info({ agent: agent.name }, "an outside agent is healthy again");
    else {
      metrics.breakerTrips.inc({ target: "agent" });
      this.#log.warn({ agent: agent.name, problem: problemOf(after) }, "an outside agent is unhealthy");
    }
  }

  #lineTo({ name, registeredAt, access }: OutsideAgent): Promise<Line> {
    const key = `${name}:${registeredAt}`;
    const line = this.#lines.get(key) ?? openLine(access, this.#destinations);
    this.#lines.set(key, line);
    return line;
  }
}
