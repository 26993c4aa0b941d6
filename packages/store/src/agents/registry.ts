import type { AgentManifest } from "@longhaul/protocol";
import { digest } from "@longhaul/task";
import semver from "semver";
import type { Clock } from "../redis/clock.ts";
import { type Connection, isOutage, reach } from "../redis/connection.ts";
import type { Contact } from "../redis/contact.ts";
import { FORMAT } from "../redis/format.ts";
import type { Keys } from "../redis/keys.ts";

const FRESH_FOR_MS = 500;

export interface WorkerPresence {
  id: string;
  manifests: AgentManifest[];
  slots: number;
  startedAt: number;
  /** How long the worker counts as live after each announcement. */
  leaseMs: number;
  host?: string;
  /** How many tasks it runs. */
  running?: number;
}

export type LiveWorker = Omit<WorkerPresence, "leaseMs"> & Pick<WorkerEntry, "format">;

/** Stored for each worker. Manifests are stored once each, and named by their digests. */
export interface WorkerEntry {
  manifests: string[];
  slots: number;
  startedAt: number;
  expiresAt: number;
  host?: string;
  running?: number;
  /** The latest stored format that it reads. The first release stored none. */
  format?: number;
}

/** Stored for each agent: the manifest to use while no worker is live. */
export interface AgentEntry {
  manifest: string;
  since: number;
}

interface View {
  readAt: number;
  /** In the order in which the agents first registered. */
  current: Map<string, { manifest: AgentManifest; stored: AgentEntry; name: string }>;
  /** By `agent@major`. */
  slots: Map<string, number>;
  live: Set<AgentManifest>;
  workers: [id: string, entry: WorkerEntry][];
  expiredWorkers: string[];
}

/** Which agents exist, and which workers run them. An agent's current version is the highest with a live worker. */
export class Registry {
  readonly #redis: Connection;
  readonly #keys: Keys;
  readonly #clock: Clock;
  readonly #contact: Contact;
  readonly #manifests: Map<string, AgentManifest> = new Map();
  #view: View | undefined;
  #reading: Promise<View> | undefined;
  /** Whether the latest reading met an outage of the registry's slot in a cluster. */
  #isDown = false;
  #publishedAddress: string | undefined;

  constructor(redis: Connection, keys: Keys, clock: Clock, contact: Contact) {
    this.#redis = redis;
    this.#keys = keys;
    this.#clock = clock;
    this.#contact = contact;
  }

  /** Oldest first. */
  async list(): Promise<AgentManifest[]> {
    const view = await this.#look(({ current }) => current.size > 0);
    return [...view.current.values()].map(({ manifest }) => manifest);
  }

  async find(agent: string): Promise<AgentManifest | undefined> {
    return (await this.#look(({ current }) => current.has(agent))).current.get(agent)?.manifest;
  }

  /** The current version as of the last reading, with no new one. */
  lastSeen(agent: string): AgentManifest | undefined {
    return this.#view?.current.get(agent)?.manifest;
  }

  /** Every version that has a live worker, and the last known version of each agent that has none. */
  async versions(
    isWanted: (manifest: AgentManifest) => boolean,
  ): Promise<{ manifest: AgentManifest; live: boolean }[]> {
    const { live, current } = await this.#look((view) => [...view.live].some(isWanted));
    const all = new Set([...live, ...[...current.values()].map(({ manifest }) => manifest)]);
    return [...all].filter(isWanted).map((manifest) => ({ manifest, live: live.has(manifest) }));
  }

  /** How many runs the live workers of this major version can hold in all, within its `maxConcurrentTasks`. */
  async slotsFor(agent: string, major: number): Promise<number> {
    const version = `${agent}@${major}`;
    return (await this.#look(({ slots }) => slots.has(version), true)).slots.get(version) ?? 0;
  }

  /** Whether a live worker of this major version has the skill. */
  async hasWorkerFor(agent: string, major: number, skill: string): Promise<boolean> {
    const hasIt = ({ live }: View): boolean =>
      [...live].some(
        ({ name, version, skills }) =>
          name === agent && semver.major(version) === major && skills.some(({ id }) => id === skill),
      );
    return hasIt(await this.#look(hasIt, true));
  }

  /** When the oldest live worker that runs the agent started. Undefined if there is none. */
  async upSince(agent: string): Promise<number | undefined> {
    const startsIn = ({ workers }: View): number[] =>
      workers.flatMap(([, { manifests, startedAt }]) =>
        manifests.some((name) => this.#manifests.get(name)?.name === agent) ? startedAt : [],
      );
    const starts = startsIn(await this.#look((view) => startsIn(view).length > 0));
    return starts.length > 0 ? Math.min(...starts) : undefined;
  }

  /** Oldest first. */
  async workers(): Promise<LiveWorker[]> {
    const { workers } = await this.#look(() => false);
    return workers
      .map(([id, entry]) => ({
        ...entry,
        id,
        manifests: entry.manifests.flatMap((name) => this.#manifests.get(name) ?? []),
      }))
      .sort((a, b) => a.startedAt - b.startedAt);
  }

  /** Registers a worker, or renews its registration. Call it several times within the lease. */
  async announce({ id, manifests, startedAt, leaseMs, ...load }: WorkerPresence): Promise<void> {
    const redis = this.#redis;
    const texts = manifests.map((manifest) => ({ agent: manifest.name, text: JSON.stringify(manifest) }));
    const names = texts.map(({ text }) => digest(text));
    // Checked every time: a manifest is removed once no worker has been seen with it for a while, and Redis can evict a key.
    const stored = await Promise.all([
      ...names.map((name) => reach(redis.hexists(this.#keys.registry("manifests"), name))),
      ...manifests.map(({ name }) => reach(redis.hexists(this.#keys.registry("agents"), name))),
    ]);
    if (stored.includes(0) || !(await reach(redis.hexists(this.#keys.registry("workers"), id)))) {
      for (const [index, { agent, text }] of texts.entries()) {
        const first: AgentEntry = { manifest: digest(text), since: startedAt + index };
        await reach(redis.hset(this.#keys.registry("manifests"), first.manifest, text));
        await reach(redis.hsetnx(this.#keys.registry("agents"), agent, JSON.stringify(first)));
      }
    }
    const entry: WorkerEntry = {
      ...load,
      manifests: names,
      startedAt,
      expiresAt: this.#clock.now() + leaseMs,
      format: FORMAT,
    };
    await reach(redis.renewWorker(this.#keys.registry("workers"), id, JSON.stringify(entry)));
    await this.#tidy(await this.#read());
  }

  /** Tells workers where a gateway can be reached from outside, for the URLs that they hand out. */
  async publishAddress(url: string): Promise<void> {
    await reach(this.#redis.publishAddress(this.#keys.registry("address"), url));
    this.#publishedAddress = url;
  }

  /** Publishes this process's address again if Redis has lost it. In a cluster, it keeps a view ready for an outage. */
  async refresh(): Promise<void> {
    if (this.#redis.isCluster) await this.#readShared();
    if (this.#publishedAddress)
      await reach(this.#redis.set(this.#keys.registry("address"), this.#publishedAddress, "NX"));
  }

  async address(): Promise<string | undefined> {
    return (await reach(this.#redis.get(this.#keys.registry("address")))) ?? undefined;
  }

  async withdraw(workerId: string): Promise<void> {
    await reach(this.#redis.hdel(this.#keys.registry("workers"), workerId));
    await this.#read();
  }

  /** Forgets dead workers, and records which manifests to use if the live ones stop too. */
  async #tidy({ current, expiredWorkers }: View): Promise<void> {
    if (expiredWorkers.length > 0) await reach(this.#redis.hdel(this.#keys.registry("workers"), ...expiredWorkers));
    for (const [agent, { stored, name }] of current) {
      if (stored.manifest === name) continue;
      await reach(
        this.#redis.hset(this.#keys.registry("agents"), agent, JSON.stringify({ ...stored, manifest: name })),
      );
    }
  }

  /**
   * The last view, if it is fresh and has what is wanted. A worker that has just started is so found at once.
   *
   * While the registry's slot is down in a cluster, the other partitions go on with the last view, however old. It has
   * to have what is wanted, unless `anyViewWillDo`.
   */
  #look(hasWanted: (view: View) => boolean, anyViewWillDo = false): View | Promise<View> {
    const view = this.#view;
    if (view && performance.now() - view.readAt < FRESH_FOR_MS && hasWanted(view)) return view;
    const reading = this.#readShared();
    if (!view || !(anyViewWillDo || hasWanted(view))) return reading;
    const orLast = reading.catch((error: unknown) => (this.#isDown ? view : Promise.reject(error)));
    if (!this.#isDown) return orLast;
    orLast.catch(() => {}); // The next caller meets the same error.
    return view;
  }

  #readShared(): Promise<View> {
    this.#reading ??= this.#read()
      .catch((error: unknown) => {
        this.#isDown = this.#redis.isCluster && isOutage(error);
        throw error;
      })
      .finally(() => {
        this.#reading = undefined;
      });
    return this.#reading;
  }

  async #read(): Promise<View> {
    const now = this.#clock.now();
    const [workers, agents] = await Promise.all([
      this.#entries<WorkerEntry>("workers"),
      this.#entries<AgentEntry>("agents"),
    ]);
    const { isSteady } = this.#contact;
    const isLive = ({ expiresAt }: WorkerEntry): boolean => expiresAt > now || !isSteady;
    const live = workers.map(([, worker]) => worker).filter(isLive);
    await this.#load([...live.flatMap(({ manifests }) => manifests), ...agents.map(([, { manifest }]) => manifest)]);

    const slots = new Map<string, number>();
    const running = new Set<AgentManifest>();
    const highest = new Map<string, { name: string; version: string }>();
    // Oldest first, so that of two builds with one version the later wins.
    for (const worker of live.sort((a, b) => a.startedAt - b.startedAt)) {
      for (const name of worker.manifests) {
        const manifest = this.#manifests.get(name);
        if (!manifest) continue;
        running.add(manifest);
        const { name: agent, version } = manifest;
        const major = `${agent}@${semver.major(version)}`;
        slots.set(major, Math.min((slots.get(major) ?? 0) + worker.slots, manifest.maxConcurrentTasks ?? Infinity));
        if (semver.gte(version, highest.get(agent)?.version ?? version)) highest.set(agent, { name, version });
      }
    }

    const current: View["current"] = new Map();
    for (const [agent, stored] of agents.sort(([, a], [, b]) => a.since - b.since)) {
      const name = highest.get(agent)?.name ?? stored.manifest;
      const manifest = this.#manifests.get(name);
      if (manifest) current.set(agent, { manifest, stored, name });
    }
    const expiredWorkers = workers.filter(([, worker]) => !isLive(worker)).map(([id]) => id);
    this.#isDown = false;
    this.#view = {
      readAt: performance.now(),
      current,
      slots,
      live: running,
      workers: workers.filter(([, worker]) => isLive(worker)),
      expiredWorkers,
    };
    return this.#view;
  }

  async #entries<Entry>(part: "workers" | "agents"): Promise<[string, Entry][]> {
    const fields = await reach(this.#redis.hgetall(this.#keys.registry(part)));
    return Object.entries(fields).map(([name, entry]) => [name, JSON.parse(entry)]);
  }

  async #load(names: string[]): Promise<void> {
    const missing = [...new Set(names)].filter((name) => !this.#manifests.has(name));
    if (missing.length === 0) return;
    const texts = await reach(this.#redis.hmget(this.#keys.registry("manifests"), ...missing));
    for (const [index, name] of missing.entries()) {
      const text = texts[index];
      if (text) this.#manifests.set(name, JSON.parse(text));
    }
  }
}
