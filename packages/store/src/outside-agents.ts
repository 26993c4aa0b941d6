import type { OutsideAgent, Profile } from "@longhaul/outside";
import { A2AError } from "@longhaul/protocol";
import { currentWitness, type Witness } from "./audit/witness.ts";
import type { Clock } from "./clock.ts";
import { type Connection, reach } from "./connection.ts";
import { digest } from "./ids.ts";
import type { Keys } from "./keys.ts";

const MAX_AGENTS = 1000;
/** A check whose worker dies comes due again after this long. */
const CHECK_LEASE_MS = 30_000;

/** Every call reads entries, so the profile, which is large and seldom changes, is stored apart and named by digest. */
interface Entry extends Omit<OutsideAgent, "profile"> {
  profile: string;
}

/** Gives the agent as it is to be, undefined to remove it, or the same object to change nothing. */
type Edit = (agent: OutsideAgent | undefined) => OutsideAgent | undefined;

/** The agents of other servers that an admin has registered. */
export class OutsideAgents {
  readonly #redis: Connection;
  readonly #keys: [entries: string, profiles: string, checks: string, auditTail: string];
  readonly #clock: Clock;
  readonly #profiles: Map<string, { digest: string; profile: Profile }> = new Map();

  constructor(redis: Connection, keys: Keys, clock: Clock) {
    this.#redis = redis;
    this.#keys = [keys.outside("entries"), keys.outside("profiles"), keys.outside("checks"), keys.audit(0, "tail")];
    this.#clock = clock;
  }

  async find(name: string): Promise<OutsideAgent | undefined> {
    return this.#load(await reach(this.#redis.hget(this.#keys[0], name)));
  }

  /** By name. */
  async list(): Promise<OutsideAgent[]> {
    const entries = await reach(this.#redis.hvals(this.#keys[0]));
    const agents = await Promise.all(entries.map((entry) => this.#load(entry)));
    return agents.flatMap((agent) => agent ?? []).sort((a, b) => a.name.localeCompare(b.name));
  }

  /** An admin's `update`, which is stored together with its audit record. */
  administer(name: string, edit: Edit): Promise<{ before?: OutsideAgent; after?: OutsideAgent }> {
    return this.update(name, edit, currentWitness());
  }

  /** Edits again if someone else got in between. Gives the agent as the edit that stood found it, and as it left it. */
  async update(name: string, edit: Edit, witness?: Witness): Promise<{ before?: OutsideAgent; after?: OutsideAgent }> {
    for (;;) {
      const stored = await reach(this.#redis.hget(this.#keys[0], name));
      const before = await this.#load(stored);
      const after = edit(before);
      if (after === before) return { before, after };

      const profile = after ? JSON.stringify(after.profile) : "";
      const entry = after ? JSON.stringify({ ...after, profile: digest(profile) } satisfies Entry) : "";
      const isKnown = profile === JSON.stringify(before?.profile);
      const checkAt = after && after.health.checkAt !== before?.health.checkAt ? after.health.checkAt : "";
      const record = witness?.describeWrite({ agent: name }) ?? "";
      const args = [name, stored ?? "", entry, isKnown ? "" : profile, checkAt, MAX_AGENTS, record];
      const outcome = await reach(this.#redis.saveOutsideAgent(this.#keys, args));
      if (outcome === "applied") {
        witness?.stored();
        return { before, after };
      }
      if (outcome === "full") {
        throw new A2AError("INVALID_REQUEST", `${MAX_AGENTS} outside agents are registered, which is the limit.`);
      }
    }
  }

  /** The names of agents whose cards are due to be read again. No other worker gets them meanwhile. */
  async takeChecks(most: number): Promise<string[]> {
    const [, ...names] = await reach(this.#redis.takeDue(this.#keys[2], this.#clock.skipped, CHECK_LEASE_MS, most));
    return names;
  }

  async #load(stored: string | null): Promise<OutsideAgent | undefined> {
    if (stored === null) return undefined;
    const entry: Entry = JSON.parse(stored);
    let known = this.#profiles.get(entry.name);
    if (known?.digest !== entry.profile) {
      const text = await reach(this.#redis.hget(this.#keys[1], entry.name));
      if (text === null) return undefined;
      known = { digest: digest(text), profile: JSON.parse(text) };
      this.#profiles.set(entry.name, known);
    }
    return { ...entry, profile: known.profile };
  }
}
