import { Blobs, type FileSettings, Packing } from "@longhaul/blobs";
import { type Cause, Change } from "@longhaul/lifecycle";
import { readSettings } from "@longhaul/platform";
import { ApiKeys } from "./api-keys.ts";
import { AuditChains } from "./audit/chains.ts";
import { Catalog } from "./catalog/catalog.ts";
import { Tallies } from "./catalog/tallies.ts";
import { Clock } from "./clock.ts";
import { type CommitOptions, type CommitResult, Committer } from "./committer.ts";
import { outlastOutage } from "./connection.ts";
import { Conversations } from "./conversations.ts";
import { Due } from "./due.ts";
import { Feed } from "./feed.ts";
import { fileLedger } from "./file-ledger.ts";
import { type EventBatch, followLog } from "./follow.ts";
import { openFormat } from "./format.ts";
import { Keys, metaKey } from "./keys.ts";
import { Headroom } from "./limits/headroom.ts";
import { Limits } from "./limits/limits.ts";
import { Lists } from "./lists.ts";
import { OutsideAgents } from "./outside-agents.ts";
import { Queues } from "./queues.ts";
import { findReceipt, type Receipt } from "./receipts.ts";
import { type ConnectionOptions, type Connections, closeConnections, openConnections } from "./redis/open.ts";
import { Registry } from "./registry.ts";
import { OldManifests } from "./removal/manifests.ts";
import { Removal } from "./removal/removal.ts";
import { TaskIndex } from "./task-index.ts";
import { TaskReader, type TaskVersion, taskIsGone } from "./task-reader.ts";
import { Transfer } from "./transfer/transfer.ts";
import { Webhooks } from "./webhooks/webhooks.ts";

const CLOCK_SYNC_MS = 10_000;

export interface StoreOptions extends ConnectionOptions {
  /** Only for a prefix that is new. Otherwise it must match what is stored, or be left out. */
  partitions?: number;
  /** Default: as with nothing set. */
  files?: FileSettings;
}

/** Waits until Redis can be reached. Throws if it refuses us, or holds data that this build cannot use. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const { prefix, partitions, patient = true } = options;
  const connections = await openConnections(options);
  const open = async (): Promise<Store> => {
    const keys = new Keys(prefix, await openFormat(connections.commands, prefix, partitions));
    const clock = new Clock(connections.commands, metaKey(prefix));
    await clock.synchronize();
    return new Store(connections, keys, clock, options);
  };
  return (patient ? outlastOutage(open) : open()).catch((error: unknown) => {
    closeConnections(connections);
    throw error;
  });
}

/** All of Redis, and the file store behind it. While Redis is away, its methods throw an `A2AError` with the reason UNAVAILABLE within seconds. */
export class Store {
  readonly clock: Clock;
  readonly tasks: TaskReader;
  readonly index: TaskIndex;
  readonly catalog: Catalog;
  readonly tallies: Tallies;
  readonly conversations: Conversations;
  readonly registry: Registry;
  readonly outsideAgents: OutsideAgents;
  readonly queues: Queues;
  readonly due: Due;
  readonly limits: Limits;
  readonly webhooks: Webhooks;
  readonly apiKeys: ApiKeys;
  readonly audit: AuditChains;
  readonly removal: Removal;
  readonly transfer: Transfer;
  readonly oldManifests: OldManifests;
  /** What is too large for Redis. */
  readonly blobs: Blobs;
  readonly packing: Packing;
  readonly #connections: Connections;
  readonly #keys: Keys;
  readonly #feed: Feed;
  readonly #lists: Lists;
  readonly #committer: Committer;
  readonly #trustsNotices: boolean;
  readonly #clockSync: NodeJS.Timeout;

  constructor(connections: Connections, keys: Keys, clock: Clock, options: StoreOptions) {
    const { prefix, log, minReplicas, files = readSettings({ env: {} }) } = options;
    const { commands: redis, contact } = connections;
    this.#trustsNotices = !minReplicas;
    this.#connections = connections;
    this.#keys = keys;
    this.#feed = new Feed(connections.notifications);
    this.clock = clock;
    this.registry = new Registry(redis, keys, clock, contact);
    this.blobs = new Blobs(files, prefix, fileLedger(redis, keys, clock, this.registry), log);
    this.packing = new Packing(this.blobs);
    this.#lists = new Lists(redis, keys, this.packing);
    this.tasks = new TaskReader(redis, keys, this.#lists);
    this.index = new TaskIndex(redis, keys);
    this.catalog = new Catalog(redis, keys);
    this.tallies = new Tallies(redis, keys);
    this.conversations = new Conversations(redis, keys);
    this.outsideAgents = new OutsideAgents(redis, keys, clock);
    this.queues = new Queues(connections.queues, keys, contact, log);
    this.due = new Due(redis, keys, clock);
    this.webhooks = new Webhooks({ redis, keys, clock }, this.#lists);
    this.limits = new Limits(redis, keys, this.#feed, this);
    this.apiKeys = new ApiKeys(redis, keys);
    this.audit = new AuditChains(redis, keys);
    const parts = { redis, keys, store: this };
    this.removal = new Removal(parts);
    this.transfer = new Transfer(parts);
    this.oldManifests = new OldManifests(parts);
    this.#committer = new Committer({
      redis,
      keys,
      packing: this.packing,
      registry: this.registry,
      queues: this.queues,
      due: this.due,
      headroom: new Headroom(redis, log),
      log,
    });
    // Between two readings, and through an outage, the process's monotonic clock carries the time on.
    this.#clockSync = setInterval(() => clock.synchronize().catch(() => {}), CLOCK_SYNC_MS).unref();
  }

  get partitions(): number[] {
    return this.#keys.partitions;
  }

  /** See {@link Committer.commit}. */
  commit(change: Change, expected: string | undefined, options?: CommitOptions): Promise<CommitResult> {
    return this.#committer.commit(change, expected, options);
  }

  /**
   * Decides and commits. If the task has changed in between, it reads it and decides again. A decision refuses by
   * throwing. One that changes nothing writes nothing.
   */
  async update(
    known: TaskVersion,
    cause: Cause,
    decide: (change: Change) => void,
    options?: CommitOptions,
  ): Promise<Exclude<CommitResult, { outcome: "conflict" }>> {
    const read = (): Promise<TaskVersion | undefined> => this.tasks.read(known.head.id);
    const readAgain = (): Promise<TaskVersion | undefined> =>
      options?.persistUntil ? outlastOutage(read, options.persistUntil) : read();
    for (let version: TaskVersion | undefined = known; version; version = await readAgain()) {
      const change = Change.to(version.head, cause, this.clock.now());
      decide(change);
      if (change.isEmpty) return { outcome: "applied", version };
      const result = await this.commit(change, version.revision, options);
      if (result.outcome !== "conflict") return result;
    }
    throw taskIsGone(known.head.id);
  }

  /** The receipt of an earlier request to this task, if it left one. */
  receipt(taskId: string, requestKey: string): Promise<Receipt | undefined> {
    return findReceipt(this.#connections.commands, this.#keys, taskId, requestKey);
  }

  /** See {@link followLog}. */
  follow(taskId: string, cursor: number, signal: AbortSignal): AsyncGenerator<EventBatch> {
    const source = { lists: this.#lists, keys: this.#keys, feed: this.#feed, trustsNotices: this.#trustsNotices };
    return followLog(source, taskId, cursor, signal);
  }

  /** Calls `listener` when the task may have new events. Returns the function that stops it. */
  onEvents(taskId: string, listener: () => void): () => void {
    return this.#feed.listen(this.#keys.logChannel(taskId), listener);
  }

  /**
   * Calls `listener` with the id of each task that someone else changes while this worker runs it, and with undefined
   * when any of them may have changed. Returns the function that stops it.
   */
  watchWorker(workerId: string, listener: (taskId: string | undefined) => void): () => void {
    const stops = this.partitions.map((partition) =>
      this.#feed.listen(this.#keys.workerChannel(partition, workerId), listener),
    );
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** Asks for a key, so that it also fails while Redis has too few replicas. */
  ping(): Promise<boolean> {
    return this.#connections.commands.exists(this.#keys.registry("agents")).then(
      () => true,
      () => false,
    );
  }

  async close(): Promise<void> {
    clearInterval(this.#clockSync);
    await this.queues.flush();
    this.#feed.close();
    closeConnections(this.#connections);
  }
}
