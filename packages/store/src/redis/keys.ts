import { digest, type Head, type Owner } from "@longhaul/task";
import { bucketOfContext, bucketOfId } from "../tasks/ids.ts";
import { digestOfName, rememberingLast } from "./remember.ts";

/** `copy-tasks.lua`, `evict-tasks.lua` and `remove-task.lua` depend on this order. */
export const TASK_KEYS = [
  "head",
  "commits",
  "status",
  "log",
  "history",
  "journal",
  "timeline",
  "webhooks",
  "compacted",
] as const;
export type TaskKey = (typeof TASK_KEYS)[number];

export type CatalogPart = "tasks" | "inbox" | "waiting";

/** A caller and an agent. `ListTasks` lists the tasks of one such pair. */
export type Account = Pick<Head, "owner" | "agent">;
export type ContextRef = Account & Pick<Head, "contextId">;

/** What a limit applies to. */
export type LimitRef =
  | { of: "tasks"; agent: string }
  | { of: "steps"; agent: string; name: string }
  | { of: "requests"; agent: string; caller: Owner }
  | { of: "streams"; caller: Owner };

/** A member of a sorted set in the task's partition. */
export interface IndexEntry {
  key: string;
  member: string;
  score: number;
}

export function metaKey(prefix: string): string {
  return `${prefix}:meta`;
}

/** A key that is never there, in the same slot of a cluster as `nearKey`. */
export function markKey(prefix: string, nearKey: string): string {
  return `${prefix}:{${/\{(.+?)\}/.exec(nearKey)?.[1] ?? nearKey}}:mark`;
}

/** Every key and channel. All that one commit touches shares a hash tag, that of the task's partition. */
export class Keys {
  readonly partitions: number[];
  readonly #prefix: string;

  constructor(prefix: string, partitionCount: number) {
    this.#prefix = prefix;
    this.partitions = Array.from({ length: partitionCount }, (_, partition) => partition);
  }

  partitionOf(taskId: string): number {
    return bucketOfId(taskId) % this.partitions.length;
  }

  task(taskId: string, part: TaskKey): string {
    return `${this.#in(this.partitionOf(taskId))}:task:${taskId}:${part}`;
  }

  /** Announces a task's new events. */
  logChannel(taskId: string): string {
    return `${this.#in(this.partitionOf(taskId))}:task:${taskId}`;
  }

  /** Names the tasks that someone else has changed while this worker runs them. */
  workerChannel(partition: number, workerId: string): string {
    return `${this.#in(partition)}:worker:${workerId}`;
  }

  /** Tells one process of the ends of the tasks that its blocking sends have made. */
  replyChannel(partition: number, address: string): string {
    return `${this.#in(partition)}:replies:${address}`;
  }

  /** What has to be done for the partition's tasks, by time. */
  due(partition: number): string {
    return `${this.#in(partition)}:due`;
  }

  /** The finished tasks, by the time from which their retention counts. */
  finished(partition: number): string {
    return `${this.#in(partition)}:finished`;
  }

  /** The unfinished tasks that the archive has to index or move, by when. */
  unfinished(partition: number): string {
    return `${this.#in(partition)}:unfinished`;
  }

  /** The tasks that are in Redis, and that the database may list too. */
  overlap(partition: number): string {
    return `${this.#in(partition)}:overlap`;
  }

  /**
   * `binding` says which database this Redis is used with, and `installation` is the id that the database knows it by.
   * `postponed` exists while running processes have yet to be given a new database's URL.
   */
  database(part: "binding" | "installation" | "postponed"): string {
    return `${this.#prefix}:database:${part}`;
  }

  /** The archive's own work: when it is `due`, and `marks` of how far it has come. */
  upkeep(part: "due" | "marks"): string {
    return `${this.#prefix}:upkeep:${part}`;
  }

  /** The ids of the keys that stored data may need, by when each last encrypted. */
  get encryptionKeys(): string {
    return `${this.#prefix}:encryption:keys`;
  }

  get metaKey(): string {
    return metaKey(this.#prefix);
  }

  /** A partition's key, without what names the prefix and the partition. */
  withinPartition(key: string): string {
    return key.slice(key.indexOf("}:") + 2);
  }

  /** The tasks that an admin has deleted and that have yet to be removed, by the time of the next try. */
  deleted(partition: number): string {
    return `${this.#in(partition)}:deleted`;
  }

  /** All of a caller's tasks, listed or not, by the time at which they were made. */
  owned(partition: number, owner: Owner): string {
    return `${this.#in(partition)}:owned:${ownerDigest(owner)}`;
  }

  /** Where an import keeps the entries of a set that workers take from, until all of its tasks are there. */
  parked(set: string): string {
    return `${set}:parked`;
  }

  /** The ids of the exports that have been imported whole. */
  imports(): string {
    return `${this.#prefix}:imports`;
  }

  /** The webhooks that have events to get, by the time of their next try. */
  webhooksDue(partition: number): string {
    return `${this.#in(partition)}:webhooks:due`;
  }

  /** The webhooks with failed deliveries, or a tenant's, by the time of their latest failure. */
  failedWebhooks(partition: number, tenant?: string): string {
    const index = `${this.#in(partition)}:webhooks:failed`;
    return tenant === undefined ? index : `${index}:${digest(tenant)}`;
  }

  /** All of a tenant's outside events are in one partition, which puts them in one order. `scope` is its digest. */
  partitionOfEvents(scope: string): number {
    return Buffer.from(scope, "base64url").readUInt16BE() % this.partitions.length;
  }

  /** See `outside-events/layout.ts`. */
  outsideEvents(scope: string, part: "log" | "index"): string {
    return `${this.#in(this.partitionOfEvents(scope))}:outside-events:${scope}:${part}`;
  }

  /** Matches the key of every tenant's log of outside events. */
  outsideEventsPattern(): string {
    return `${this.#prefix}:{*}:outside-events:*:log`;
  }

  /** The partition's tasks that wait for outside events, by topic. */
  eventWaiters(partition: number): string {
    return `${this.#in(partition)}:event-waiters`;
  }

  /** BullMQ names the keys beneath it: see `QueueKeys`. */
  queuePrefix(partition: number): string {
    return `${this.#in(partition)}:queue`;
  }

  receipt(taskId: string, requestKey: string): string {
    return `${this.#in(this.partitionOf(taskId))}:receipt:${requestKey}`;
  }

  /** Holds the id of a completed task. */
  cachedResult(partition: number, cacheKey: string): string {
    return `${this.#in(partition)}:cache:${cacheKey}`;
  }

  /** Matches the key of every task's head. */
  headPattern(): string {
    return `${this.#prefix}:{*}:task:*:head`;
  }

  /** Matches the key of every context's values. */
  valuesPattern(): string {
    return `${this.#prefix}:{*}:context:*:state`;
  }

  /** Matches the semaphore of each of a partition's serial contexts. */
  contextSemaphorePattern(partition: number): string {
    return `${this.#in(partition)}:context:*:gate`;
  }

  /** A caller's tasks, by their state and the time of their latest status. */
  taskIndex(partition: number, { owner, agent }: Account): string {
    return `${this.#in(partition)}:tasks:${agent}:${ownerDigest(owner)}`;
  }

  /**
   * For operators: an agent's tasks, those that wait for a person, or those that wait for anything, by their major
   * version. `catalog/scopes.ts` says what a scope is.
   */
  catalog(partition: number, part: CatalogPart, agent: string, scope: string): string {
    return `${this.#in(partition)}:catalog:${part}:${agent}:${scope}`;
  }

  /** For operators: every task, by its context. */
  contextCatalog(partition: number): string {
    return `${this.#in(partition)}:catalog:contexts`;
  }

  /** The counters of one hour, counted from 1970. */
  tallies(partition: number, hour: number, scope: string): string {
    return `${this.#in(partition)}:tallies:${hour}:${scope}`;
  }

  partitionOfContext({ owner, contextId }: ContextRef): number {
    return bucketOfContext(owner, contextId) % this.partitions.length;
  }

  /**
   * `turns` lists a context's tasks in order, and `index` by their latest status. `state` holds its executors' values,
   * and `gate` is the semaphore of a serial context.
   */
  context(context: ContextRef, part: "turns" | "index" | "state" | "gate"): string {
    const { owner, agent, contextId } = context;
    return `${this.#in(this.partitionOfContext(context))}:context:${lastContextDigest(owner.tenant, owner.subject, agent, contextId)}:${part}`;
  }

  /** The semaphore that keeps a tenant to its share of a queue. */
  tenantSemaphore({ id, agent, major, owner }: Head): string {
    return `${this.#in(this.partitionOf(id))}:share:${agent}:${major}:${digestOfName(owner.tenant)}`;
  }

  /** The partition's tasks of one agent that have yet to start, by the time at which they were sent. */
  backlog({ id, agent }: Head): string {
    return `${this.#in(this.partitionOf(id))}:backlog:${agent}`;
  }

  /** A limit holds across partitions, so it has a hash tag of its own. */
  limit(limit: LimitRef, part: "leases" | "line" | "rounds" | "calls" | "bucket" | "turns"): string {
    const agent = "agent" in limit ? limit.agent : "";
    const which = "caller" in limit ? ownerDigest(limit.caller) : "name" in limit ? digest(limit.name) : "";
    return `${this.#prefix}:{limit:${limit.of}:${agent}:${which}}:${part}`;
  }

  /** `folders` has those of the file store, by the time of their next review. `secret` signs links. */
  files(part: "folders" | "secret"): string {
    return `${this.#prefix}:files:${part}`;
  }

  /** Counts the bytes that a caller has uploaded today. */
  uploaded(owner: Owner): string {
    return `${this.#prefix}:files:uploaded:${ownerDigest(owner)}`;
  }

  /** In the first partition, so that an edit and the audit record of it are written together. */
  outside(part: "entries" | "profiles" | "checks"): string {
    return `${this.#in(0)}:outside:${part}`;
  }

  /** In the first partition, for the same reason. */
  schedules(part: "entries" | "due" | "index"): string {
    return `${this.#in(0)}:schedules:${part}`;
  }

  /** In the first partition, so that a key and the audit record of it are written together. */
  apiKeys(): string {
    return `${this.#in(0)}:api-keys`;
  }

  browserToken(hash: string): string {
    return `${this.#in(0)}:token:${hash}`;
  }

  /** A partition's audit chain: its unsealed `tail`, its sealed `batches`, its `state`, and a sealer's `turn`. */
  audit(partition: number, part: "tail" | "batches" | "state" | "turn"): string {
    return `${this.#in(partition)}:audit:${part}`;
  }

  /** The number of the latest batch of audit records that a process has added to a chain. */
  auditWriter(partition: number, writer: string): string {
    return `${this.#in(partition)}:audit:writer:${writer}`;
  }

  registry(part: "workers" | "manifests" | "agents" | "address" | "listening" | "gone"): string {
    return `${this.#prefix}:{registry}:${part}`;
  }

  runningSteps(workerId: string): string {
    return `${this.#prefix}:{registry}:steps:${workerId}`;
  }

  /** A worker subscribes to it for as long as it lives. */
  presenceChannel(workerId: string): string {
    return `${this.#prefix}:{registry}:presence:${workerId}`;
  }

  #in(partition: number): string {
    return `${this.#prefix}:{${partition}}`;
  }
}

const lastOwnerDigest: typeof digest = rememberingLast(digest);
const lastContextDigest: typeof digest = rememberingLast(digest);

function ownerDigest({ tenant, subject }: Owner): string {
  return lastOwnerDigest(tenant, subject);
}
