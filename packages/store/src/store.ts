import { readSettings } from "@longhaul/infra";
import type { Head } from "@longhaul/task";
import { Agenda } from "./agenda/agenda.ts";
import { OldManifests } from "./agents/old-manifests.ts";
import { OutsideAgents } from "./agents/outside-agents.ts";
import { Presence } from "./agents/presence.ts";
import { Registry } from "./agents/registry.ts";
import { RunningSteps } from "./agents/running-steps.ts";
import { WorkerLeases } from "./agents/worker-leases.ts";
import { Archiver } from "./archive/archiver.ts";
import { CompactedLogs } from "./archive/compaction.ts";
import { archiveEraser } from "./archive/erasure.ts";
import { HandOver } from "./archive/hand-over.ts";
import { ArchivedIndexes } from "./archive/indexes.ts";
import { Archive } from "./archive/reads.ts";
import { Recovery } from "./archive/recovery.ts";
import { Restorer } from "./archive/restore.ts";
import { type ArchiveOptions, Tiers } from "./archive/tiers.ts";
import { ArchiveUpkeep } from "./archive/upkeep.ts";
import { AuditChains } from "./audit/chains.ts";
import { ApiKeys } from "./auth/api-keys.ts";
import { BrowserTokens } from "./auth/browser-tokens.ts";
import { Transfer } from "./backup/transfer.ts";
import { Codec } from "./codec/codec.ts";
import { Keyring } from "./codec/keyring.ts";
import { ValueCodec } from "./codec/value-codec.ts";
import { KeyRecord } from "./encryption/key-record.ts";
import { Rotation } from "./encryption/rotation.ts";
import { fileIndex } from "./files/file-index.ts";
import { type FileSettings, FileStore } from "./files/file-store.ts";
import { Headroom } from "./limits/headroom.ts";
import { Limits } from "./limits/limits.ts";
import { Quota } from "./limits/quota.ts";
import { type EventSettings, OutsideEvents } from "./outside-events/outside-events.ts";
import { Queues } from "./queue/queues.ts";
import { checkSetup } from "./redis/check-setup.ts";
import { Clock } from "./redis/clock.ts";
import { outlastOutage } from "./redis/connection.ts";
import { Feed } from "./redis/feed.ts";
import { openFormat } from "./redis/format.ts";
import { Keys, metaKey } from "./redis/keys.ts";
import { type ConnectionOptions, type Connections, closeConnections, openConnections } from "./redis/open.ts";
import { Schedules } from "./schedules/schedules.ts";
import { everyLabelled, type LabelFilter } from "./search/labelled.ts";
import { Search } from "./search/search.ts";
import { Unindexed } from "./search/unindexed.ts";
import { Catalog } from "./tasks/catalog/catalog.ts";
import { Tallies } from "./tasks/catalog/tallies.ts";
import { Committer } from "./tasks/commit/committer.ts";
import { Conversations } from "./tasks/conversations.ts";
import { Heads } from "./tasks/heads.ts";
import { Indexes } from "./tasks/indexes.ts";
import { Lists } from "./tasks/lists.ts";
import { Logs } from "./tasks/logs.ts";
import { OldEvents } from "./tasks/old-events.ts";
import { isNeeded } from "./tasks/removal/needs.ts";
import { Removal } from "./tasks/removal/removal.ts";
import { Replies } from "./tasks/replies.ts";
import { Tasks } from "./tasks/tasks.ts";
import { Webhooks } from "./webhooks/webhooks.ts";

const REFRESH_MS = 10_000;

export interface StoreOptions extends ConnectionOptions {
  /** Default: no database, and the usual times. */
  archive?: ArchiveOptions;
  /** In base64. The first encrypts. Default: nothing is encrypted. */
  encryptionKeys?: string[];
  /** Only for a prefix that is new. Otherwise it must match what is stored, or be left out. */
  partitions?: number;
  /** Default: as with nothing set. */
  files?: FileSettings;
  /** Default: as with nothing set. */
  events?: EventSettings;
  /** The bytes that each master can hold, for a Redis that does not tell. */
  maxMemory?: number;
  /** The bytes that one tenant may hold in Redis. Default: a share of its limit. */
  tenantQuota?: number;
}

/** Waits until Redis can be reached. Throws if it refuses us, or holds data that this build cannot use. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const { prefix, partitions, log, patient = true } = options;
  const connections = await openConnections(options);
  const open = async (): Promise<Store> => {
    const meta = await openFormat(connections.commands, prefix, partitions);
    const keys = new Keys(prefix, meta.partitions);
    // Only servers wait for Redis. A command such as `export` can do with fewer permissions.
    if (patient) await checkSetup(connections.commands, options);
    const clock = new Clock(connections.commands, metaKey(prefix));
    await clock.synchronize();
    const tiers = new Tiers(
      { redis: connections.commands, keys, clock, log },
      meta,
      options.archive ?? readSettings({ env: {} }),
    );
    const keyring = new Keyring(options.encryptionKeys);
    const keyRecord = new KeyRecord({ redis: connections.commands, keys, clock, log, tiers, keyring });
    // A command that only reads must not make running servers stop for a key that they lack.
    await (patient ? keyRecord.announce() : keyRecord.refresh());
    await tiers.open();
    return new Store(connections, keys, clock, tiers, keyRecord, options);
  };
  return (patient ? outlastOutage(open) : open()).catch((error: unknown) => {
    closeConnections(connections);
    throw error;
  });
}

/**
 * Builds the parts of the store and hands each the others that it uses. No part sees this class. While Redis is away,
 * their methods throw an `A2AError` with the reason UNAVAILABLE within seconds.
 */
export class Store {
  readonly clock: Clock;
  readonly tasks: Tasks;
  readonly oldEvents: OldEvents;
  readonly replies: Replies;
  readonly catalog: Catalog;
  readonly search: Search;
  readonly tallies: Tallies;
  readonly conversations: Conversations;
  readonly registry: Registry;
  readonly presence: Presence;
  readonly runningSteps: RunningSteps;
  readonly workerLeases: WorkerLeases;
  readonly outsideAgents: OutsideAgents;
  readonly schedules: Schedules;
  readonly outsideEvents: OutsideEvents;
  readonly queues: Queues;
  readonly agenda: Agenda;
  readonly limits: Limits;
  readonly quota: Quota;
  readonly webhooks: Webhooks;
  readonly apiKeys: ApiKeys;
  readonly browserTokens: BrowserTokens;
  readonly audit: AuditChains;
  readonly removal: Removal;
  readonly tiers: Tiers;
  readonly archiver: Archiver;
  readonly upkeep: ArchiveUpkeep;
  readonly transfer: Transfer;
  readonly oldManifests: OldManifests;
  /** What is too large for Redis. */
  readonly files: FileStore;
  readonly codec: Codec;
  readonly keyRecord: KeyRecord;
  readonly rotation: Rotation;
  readonly #connections: Connections;
  readonly #keys: Keys;
  readonly #feed: Feed;
  readonly #timers: NodeJS.Timeout[];

  constructor(
    connections: Connections,
    keys: Keys,
    clock: Clock,
    tiers: Tiers,
    keyRecord: KeyRecord,
    options: StoreOptions,
  ) {
    const { prefix, log, minReplicas, files: fileSettings = readSettings({ env: {} }) } = options;
    const { commands: redis, contact } = connections;
    this.#connections = connections;
    this.#keys = keys;
    this.#feed = new Feed(connections.notifications);
    this.clock = clock;
    this.registry = new Registry(redis, keys, clock, contact);
    this.presence = new Presence(redis, keys, this.#feed, contact);
    this.runningSteps = new RunningSteps(redis, keys, new ValueCodec(keyRecord.keyring));
    this.workerLeases = new WorkerLeases(redis, keys);
    // The repository reads large entries from the file store, which in turn asks it whether a task exists.
    const index = fileIndex(
      redis,
      keys,
      clock,
      this.registry,
      new ValueCodec(keyRecord.keyring),
      async (id) => (await this.tasks.get(id))?.head.owner,
    );
    this.files = new FileStore(fileSettings, prefix, index, log);
    this.codec = new Codec(this.files, keyRecord.keyring);
    this.keyRecord = keyRecord;
    this.tiers = tiers;
    const base = { redis, keys, clock, log, tiers, codec: this.codec };
    const archive = new Archive(tiers, this.codec);
    const archived = new ArchivedIndexes(tiers, keys);
    const compactedLogs = new CompactedLogs(redis, keys, this.codec);
    const restorer = new Restorer({ ...base, archive });
    this.oldEvents = new OldEvents(redis, keys, this.codec);
    const lists = new Lists({ ...base, archive, compactedLogs, oldEvents: this.oldEvents });
    const heads = new Heads(redis, keys, this.codec);
    const logs = new Logs(lists, async (id) => (await this.tasks.get(id))?.head);
    const indexes = new Indexes({ ...base, archived });
    this.catalog = new Catalog(indexes, keys);
    this.tallies = new Tallies(redis, keys);
    this.conversations = new Conversations({ ...base, archive, archived, heads: (ids) => this.tasks.heads(ids) });
    this.outsideAgents = new OutsideAgents(redis, keys, this.codec);
    this.queues = new Queues(connections.queues, keys, contact, log);
    this.agenda = new Agenda(redis, keys, clock);
    this.webhooks = new Webhooks({ redis, keys, clock, agenda: this.agenda, archive, restorer }, this.codec);
    this.apiKeys = new ApiKeys(redis, keys);
    this.audit = new AuditChains(redis, keys, tiers);
    this.oldManifests = new OldManifests({ redis, keys, clock });

    const { registry, files, queues, agenda, outsideAgents, apiKeys, webhooks } = this;
    const feed = this.#feed;
    const headroom = new Headroom(redis, log, options.maxMemory);
    this.browserTokens = new BrowserTokens(redis, keys, headroom);
    this.replies = new Replies({ ...base, feed, trustsNotices: !minReplicas });
    const schedules = new Schedules({ ...base, agenda, headroom });
    this.schedules = schedules;
    const { maxInlineSize } = fileSettings;
    this.quota = new Quota({ ...base, registry, headroom, maxInlineSize, tenantQuota: options.tenantQuota });
    const committer = new Committer({ ...base, heads, registry, queues, replies: this.replies, agenda, headroom });
    this.outsideEvents = new OutsideEvents({
      ...base,
      agenda,
      headroom,
      settings: options.events ?? readSettings({ env: {} }),
    });
    this.tasks = new Tasks({
      ...base,
      feed,
      lists,
      logs,
      heads,
      committer,
      indexes,
      archive,
      restorer,
      trustsNotices: !minReplicas,
    });
    const shared = { ...base, registry, tasks: this.tasks, outsideEvents: this.outsideEvents };
    this.limits = new Limits({ ...shared, feed });
    const unindexed = new Unindexed({ ...shared, catalog: this.catalog });
    this.search = new Search({ ...shared, lists, unindexed });
    const labelled = (filter: LabelFilter): AsyncIterable<string[]> =>
      everyLabelled({ ...shared, unindexed, catalog: this.catalog }, filter);
    const eraseArchived = archiveEraser(redis, keys, clock, tiers);
    const removalParts = { ...shared, files, queues, agenda, indexes, eraseArchived, labelled, limits: this.limits };
    this.removal = new Removal(removalParts);
    const moving = {
      handOver: new HandOver({ ...base, heads, lists }),
      isNeeded: (head: Head) => isNeeded(removalParts, head, false),
    };
    this.archiver = new Archiver({
      ...base,
      ...moving,
      expire: (taskId, retentionMs) => this.removal.expire(taskId, retentionMs),
    });
    const recovery = new Recovery({ ...base, archive, restorer, files });
    const stored = { ...shared, archive, compactedLogs, recovery, audit: this.audit };
    this.upkeep = new ArchiveUpkeep({ ...stored, unindexed });
    this.transfer = new Transfer({
      ...stored,
      ...moving,
      keyRecord,
      files,
      outsideAgents,
      schedules,
      apiKeys,
      webhooks,
      lists,
    });
    this.rotation = new Rotation({ ...shared, files, keyRecord });

    // A refresh that fails is tried again at the next interval.
    this.#timers = [
      setInterval(() => Promise.allSettled([clock.synchronize(), registry.refresh()]), REFRESH_MS).unref(),
      setInterval(() => Promise.allSettled([tiers.refresh(), keyRecord.refresh()]), tiers.refreshMs).unref(),
    ];
  }

  get partitions(): number[] {
    return this.#keys.partitions;
  }

  /** Asks for a key, so that it also fails while Redis has too few replicas. */
  ping(): Promise<boolean> {
    return this.#connections.commands.exists(this.#keys.registry("agents")).then(
      () => true,
      () => false,
    );
  }

  async close(): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    await this.tiers.close();
    this.#feed.close();
    closeConnections(this.#connections);
  }
}
