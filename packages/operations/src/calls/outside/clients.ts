import type { Client } from "@longhaul/client";
import { type Destinations, type Logger, metrics } from "@longhaul/infra";
import type { OutsideAgent, Store } from "@longhaul/store";
import { LRUCache } from "lru-cache";
import type { OutsideClient } from "../../agents/outside/client.ts";
import { OutsideError } from "../../agents/outside/errors.ts";
import { afterCall, afterCheck, isHealthy, problemOf } from "../../agents/outside/health.ts";
import { openClient } from "../../agents/outside/open-client.ts";

const CHECK_TIMEOUT_MS = 10_000;

/** A worker's clients for the outside agents. How each request goes is entered in the agent's health. */
export class OutsideClients {
  readonly #store: Store;
  readonly #destinations: Destinations;
  readonly #log: Logger;
  readonly #clients: LRUCache<string, Promise<OutsideClient>> = new LRUCache({ max: 1000 });

  constructor(store: Store, destinations: Destinations, log: Logger) {
    this.#store = store;
    this.#destinations = destinations;
    this.#log = log;
  }

  /** Throws an `OutsideError` if the agent refuses or cannot be reached. */
  async use<Result>(agent: OutsideAgent, work: (client: Client) => Promise<Result>): Promise<Result> {
    const result = await this.useRecordingFailures(agent, work);
    await this.#recordCall(agent, undefined);
    return result;
  }

  /** For a request whose success does not show that calls work, such as the search between two failed sends. */
  async useRecordingFailures<Result>(agent: OutsideAgent, work: (client: Client) => Promise<Result>): Promise<Result> {
    const outsideClient = await this.#clientFor(agent);
    return outsideClient.use(work).catch(async (error: unknown) => {
      // A refusal counts neither way: it may be the client's own, with no request made.
      if (error instanceof OutsideError && error.isDown) await this.#recordCall(agent, error.message);
      throw error;
    });
  }

  async checkCard(name: string): Promise<number | undefined> {
    const { outsideAgents } = this.#store;
    const agent = await outsideAgents.find(name);
    if (!agent) return undefined;
    const outsideClient = await this.#clientFor(agent);
    const found = await outsideClient.readProfile(AbortSignal.timeout(CHECK_TIMEOUT_MS)).catch((error: unknown) => ({
      problem: error instanceof OutsideError ? error.message : `No card came within ${CHECK_TIMEOUT_MS} ms.`,
    }));
    await this.#record(agent, (known, now) => afterCheck(known, found, now));
    return (await outsideAgents.find(name))?.health.checkAt;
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

  #clientFor({ name, registeredAt, access }: OutsideAgent): Promise<OutsideClient> {
    const key = `${name}:${registeredAt}`;
    const outsideClient = this.#clients.get(key) ?? openClient(access, this.#destinations);
    this.#clients.set(key, outsideClient);
    return outsideClient;
  }
}
