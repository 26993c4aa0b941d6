import { randomUUID } from "node:crypto";
import { agentNameSchema } from "@longhaul/agent";
import { hasGlobalRole } from "@longhaul/auth";
import { type Access, firstHealth, LineError, type OutsideAgent, openLine, type Profile } from "@longhaul/outside";
import { A2AError } from "@longhaul/protocol";
import type { Gate } from "./gate.ts";
import type { OperatorCall } from "./operator.ts";
import { type RegisterRequest, type Registration, viewRegistration } from "./registration-schemas.ts";
import type { RuleName } from "./rules.ts";
import type { Runtime } from "./runtime.ts";

/** What shows that no call would get through. Any other answer to a made-up task id comes from a working agent. */
const UNUSABLE = ["NETWORK", "TIMEOUT", "UNAUTHENTICATED", "PERMISSION_DENIED", "VERSION_NOT_SUPPORTED"];

/** What an admin can do about outside agents. They serve every tenant, so the role must be global. */
export class Registrations {
  readonly #runtime: Runtime;
  readonly #gate: Gate;

  constructor(runtime: Runtime, gate: Gate) {
    this.#runtime = runtime;
    this.#gate = gate;
  }

  list(call: OperatorCall): Promise<{ agents: Registration[] }> {
    return this.#pass("operator.listOutsideAgents", call, async () => ({
      agents: (await this.#runtime.store.outsideAgents.list()).map((agent) => this.#view(agent)),
    }));
  }

  /** Replaces an agent of the same name, so a deploy script can run it every time. */
  register(call: OperatorCall, request: RegisterRequest): Promise<Registration> {
    const { store } = this.#runtime;
    const { url, credentials, timeoutMs, name: given, ...settings } = request;
    return this.#pass("operator.registerAgent", call, async () => {
      const access = { url, credentials, timeoutMs };
      const profile = await this.#tryOut(access);
      const name = given ?? nameFrom(profile.title);
      if (await store.registry.find(name)) throw nameIsTaken(name, "an agent of this installation");

      const now = store.clock.now();
      const agent = { ...settings, name, access, profile, registeredAt: now, health: firstHealth(now) };
      await store.outsideAgents.administer(name, (known) => {
        if (known && given === undefined && known.access.url !== url) throw nameIsTaken(name, "another URL");
        return agent;
      });
      return this.#view(agent);
    });
  }

  setWeight(call: OperatorCall, name: string, weight: number): Promise<Registration> {
    return this.#pass("operator.setAgentWeight", call, async () => {
      const { after } = await this.#runtime.store.outsideAgents.administer(
        name,
        (agent) => agent && { ...agent, weight },
      );
      if (!after) throw notRegistered(name);
      return this.#view(after);
    });
  }

  remove(call: OperatorCall, name: string): Promise<Registration> {
    return this.#pass("operator.removeAgent", call, async () => {
      const { before } = await this.#runtime.store.outsideAgents.administer(name, () => undefined);
      if (!before) throw notRegistered(name);
      return this.#view(before);
    });
  }

  /** A card is often public, and names an address of its own. Only a request there shows that calls will work. */
  async #tryOut(access: Access): Promise<Profile> {
    const line = await openLine(access, this.#runtime.destinations);
    try {
      const profile = await line.readProfile();
      await line
        .use((client) => client.getTask(randomUUID()))
        .catch((error: unknown) => {
          if (!(error instanceof LineError) || UNUSABLE.includes(error.code)) throw error;
        });
      return profile;
    } catch (error) {
      if (!(error instanceof LineError)) throw error;
      throw new A2AError("INVALID_PARAMS", `The agent cannot be called, so it was not registered. ${error.message}`);
    }
  }

  #pass<Result>(operation: RuleName, { caller }: OperatorCall, run: () => Promise<Result>): Promise<Result> {
    return this.#gate.pass({ operation, caller }, () => {
      if (hasGlobalRole(caller, "admin")) return run();
      const role = "admin:global";
      const problem = `Outside agents serve every tenant, so this operation needs the role "${role}".`;
      throw new A2AError("PERMISSION_DENIED", problem, { metadata: { role } });
    });
  }

  #view(agent: OutsideAgent): Registration {
    return viewRegistration(agent, this.#runtime.store.clock.now());
  }
}

/** "Image Studio" becomes `image-studio`. */
function nameFrom(title: string): string {
  const words = title.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/\w+/g);
  const name = agentNameSchema.safeParse(words?.join("-"));
  if (name.success) return name.data;
  throw new A2AError("INVALID_PARAMS", `No name can be made of ${JSON.stringify(title.slice(0, 200))}. Give a name.`);
}

function nameIsTaken(name: string, by: string): A2AError {
  return new A2AError("INVALID_PARAMS", `The name ${JSON.stringify(name)} is taken by ${by}. Give another name.`);
}

function notRegistered(name: string): A2AError {
  return new A2AError("AGENT_NOT_FOUND", `No outside agent is named ${JSON.stringify(name)}. See GET /admin/agents.`);
}
