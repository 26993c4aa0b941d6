import type { Clock } from "../redis/clock.ts";
import { type Connection, reach } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import type { AgentEntry, WorkerEntry } from "./registry.ts";

const LOOK_EVERY_MS = 60_000;

interface OldManifestsParts {
  redis: Connection;
  keys: Keys;
  clock: Clock;
}

/** Every build that was ever deployed leaves a manifest. Tasks name none: they go by their agent's current one. */
export class OldManifests {
  readonly #parts: OldManifestsParts;
  #unused: Set<string> = new Set();
  #lookedAt = -Infinity;

  constructor(parts: OldManifestsParts) {
    this.#parts = parts;
  }

  /** Removes those that no worker and no agent referred to in two sweeps in a row. It sweeps at most once a minute. */
  async sweep(): Promise<void> {
    const { redis, keys, clock } = this.#parts;
    if (clock.now() < this.#lookedAt + LOOK_EVERY_MS) return;
    this.#lookedAt = clock.now();
    const [names, workers, agents] = await Promise.all([
      reach(redis.hkeys(keys.registry("manifests"))),
      reach(redis.hvals(keys.registry("workers"))),
      reach(redis.hvals(keys.registry("agents"))),
    ]);
    const used = new Set([
      ...workers.map((text): WorkerEntry => JSON.parse(text)).flatMap(({ manifests }) => manifests),
      ...agents.map((text): AgentEntry => JSON.parse(text)).map(({ manifest }) => manifest),
    ]);
    const unused = names.filter((name) => !used.has(name));
    const old = unused.filter((name) => this.#unused.has(name));
    this.#unused = new Set(unused);
    if (old.length > 0) await reach(redis.hdel(keys.registry("manifests"), ...old));
  }
}
