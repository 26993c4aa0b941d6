import { hasGlobalRole } from "@longhaul/auth";
import { A2AError } from "@longhaul/protocol";
import { isOutage, type Store } from "@longhaul/store";
import { type AgentLoad, scrape } from "@longhaul/telemetry";
import semver from "semver";
import type { Gate } from "./gate.ts";
import type { OperatorCall } from "./operator.ts";

const LATE_AFTER_MS = 60_000;

/** What Prometheus scrapes. */
export class Metrics {
  readonly #store: Store;
  readonly #gate: Gate;

  constructor(store: Store, gate: Gate) {
    this.#store = store;
    this.#gate = gate;
  }

  /** Answers while Redis is away too, which is when it is wanted most. */
  async read(): Promise<string> {
    const loads = await this.#loads().catch((error: unknown) => {
      if (!isOutage(error)) throw error;
      return undefined;
    });
    return scrape(loads);
  }

  readAs({ caller }: OperatorCall): Promise<string> {
    return this.#gate.pass({ operation: "operator.readMetrics", caller }, () => {
      if (hasGlobalRole(caller, "viewer")) return this.read();
      const role = "viewer:global";
      throw new A2AError("PERMISSION_DENIED", `Metrics cover all tenants, so they need the role "${role}".`, {
        metadata: { role },
      });
    });
  }

  async #loads(): Promise<AgentLoad[]> {
    const { registry, catalog, clock } = this.#store;
    const [agents, versions] = await Promise.all([registry.list(), registry.versions(() => true)]);
    return Promise.all(
      agents.map(async ({ name: agent, serviceLevel }) => {
        const scope = { agents: [agent], tenant: undefined };
        const live = versions.filter(({ manifest, live }) => live && manifest.name === agent);
        const majors = new Set(live.map(({ manifest }) => semver.major(manifest.version)));
        const [states, [late = 0], slots] = await Promise.all([
          catalog.countStates(scope),
          catalog.countSubmitted(scope, [clock.now() - LATE_AFTER_MS]),
          Promise.all([...majors].map((major) => registry.slotsFor(agent, major))),
        ]);
        return { agent, states, late, slots: slots.reduce((sum, each) => sum + each, 0), serviceLevel };
      }),
    );
  }
}
