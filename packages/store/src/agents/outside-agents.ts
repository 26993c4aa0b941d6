import { A2AError } from "@longhaul/protocol";
import { digest } from "@longhaul/task";
import { type AuditContext, currentAuditContext } from "../audit/context.ts";
import type { Codec } from "../codec/codec.ts";
import { type Connection, reach } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import type { OutsideAgent, OutsideProfile } from "./outside-agent.ts";

const MAX_AGENTS = 1000;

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
  readonly #codec: Codec;
  readonly #profiles: Map<string, { digest: string; profile: OutsideProfile }> = new Map();

  constructor(redis: Connection, keys: Keys, codec: Codec) {
    this.#redis = redis;
    this.#keys = [keys.outside("entries"), keys.outside("profiles"), keys.outside("checks"), keys.audit(0, "tail")];
    this.#codec = codec;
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
    return this.update(name, edit, currentAuditContext());
  }

  /** Calls `edit` again after a concurrent write. Returns the agent before and after the edit that was applied. */
  async update(
    name: string,
    edit: Edit,
    auditContext?: AuditContext,
  ): Promise<{ before?: OutsideAgent; after?: OutsideAgent }> {
    for (;;) {
      const stored = await reach(this.#redis.hget(this.#keys[0], name));
      const before = await this.#load(stored);
      const after = edit(before);
      if (after === before) return { before, after };

      const profile = after ? JSON.stringify(after.profile) : "";
      const entry = after ? this.#codec.encode({ ...after, profile: digest(profile) } satisfies Entry) : "";
      const isKnown = profile === JSON.stringify(before?.profile);
      const checkAt = after && after.health.checkAt !== before?.health.checkAt ? after.health.checkAt : "";
      const record = auditContext?.describeWrite({ agent: name }) ?? "";
      const args = [name, stored ?? "", entry, isKnown ? "" : profile, checkAt, MAX_AGENTS, record];
      const outcome = await reach(this.#redis.saveOutsideAgent(this.#keys, args));
      if (outcome === "applied") {
        auditContext?.stored();
        return { before, after };
      }
      if (outcome === "full") {
        throw new A2AError("INVALID_REQUEST", `${MAX_AGENTS} outside agents are registered, which is the limit.`);
      }
    }
  }

  async #load(stored: string | null): Promise<OutsideAgent | undefined> {
    if (stored === null) return undefined;
    const entry = this.#codec.decode<Entry>(stored);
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
