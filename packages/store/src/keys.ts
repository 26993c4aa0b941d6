import type { Head, Owner } from "@longhaul/lifecycle";
import { bucketOfContext, bucketOfId, digest } from "./ids.ts";
import type { LimitRef } from "./limits/limits.ts";
import { queueName } from "./queue-consumer.ts";

export const TASK_KEYS = ["head", "commits", "status", "log", "history", "journal", "timeline", "webhooks"] as const;
export type TaskKey = (typeof TASK_KEYS)[number];

/** One caller's dealings with one agent. */
export type Account = Pick<Head, "owner" | "agent">;
export type ContextRef = Account & Pick<Head, "contextId">;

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

  /** What has to be done for the partition's tasks, by time. */
  due(partition: number): string {
    return `${this.#in(partition)}:due`;
  }

  /** The finished tasks, by the time from which their retention counts. */
  finished(partition: number): string {
    return `${this.#in(partition)}:finished`;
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

  queuePrefix(partition: number): string {
    return `${this.#in(partition)}:queue`;
  }

  /** One of BullMQ's keys for the task's queue: a job's by its id, or `events`. */
  inQueue({ id, agent, major }: Head, name: string): string {
    const partition = this.partitionOf(id);
    return `${this.queuePrefix(partition)}:${queueName({ partition, agent, major })}:${name}`;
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

  /** A caller's tasks, by their state and the time of their latest status. */
  taskIndex(partition: number, { owner, agent }: Account): string {
    return `${this.#in(partition)}:tasks:${agent}:${ownerDigest(owner)}`;
  }

  /** For operators: an agent's tasks, or those that wait for a person. `catalog/shelves.ts` says what a shelf is. */
  catalog(partition: number, part: "tasks" | "inbox", agent: string, shelf: string): string {
    return `${this.#in(partition)}:catalog:${part}:${agent}:${shelf}`;
  }

  /** For operators: every task, by its context. */
  contextCatalog(partition: number): string {
    return `${this.#in(partition)}:catalog:contexts`;
  }

  /** The counters of one hour, counted from 1970. */
  tallies(partition: number, hour: number, shelf: string): string {
    return `${this.#in(partition)}:tallies:${hour}:${shelf}`;
  }

  partitionOfContext({ owner, contextId }: ContextRef): number {
    return bucketOfContext(owner, contextId) % this.partitions.length;
  }

  /**
   * `turns` lists a context's tasks in order, and `index` by their latest status. `state` holds its executors' values,
   * and `gate` its line if it is serial.
   */
  context(context: ContextRef, part: "turns" | "index" | "state" | "gate"): string {
    const { owner, agent, contextId } = context;
    return `${this.#in(this.partitionOfContext(context))}:context:${digest(owner.tenant, owner.subject, agent, contextId)}:${part}`;
  }

  /** The gate that keeps a tenant to its share of a queue. */
  tenantGate({ id, agent, major, owner }: Head): string {
    return `${this.#in(this.partitionOf(id))}:share:${agent}:${major}:${digest(owner.tenant)}`;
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

  /** In the first partition, so that a key and the audit record of it are written together. */
  apiKeys(): string {
    return `${this.#in(0)}:api-keys`;
  }

  /** A partition's audit chain: its unsealed `tail`, its sealed `batches`, its `state`, and a sealer's `turn`. */
  audit(partition: number, part: "tail" | "batches" | "state" | "turn"): string {
    return `${this.#in(partition)}:audit:${part}`;
  }

  /** The number of the latest batch of audit records that a process has added to a chain. */
  auditWriter(partition: number, writer: string): string {
    return `${this.#in(partition)}:audit:writer:${writer}`;
  }

  registry(part: "workers" | "manifests" | "agents" | "address"): string {
    return `${this.#prefix}:{registry}:${part}`;
  }

  #in(partition: number): string {
    return `${this.#prefix}:{${partition}}`;
  }
}

function ownerDigest({ tenant, subject }: Owner): string {
  return digest(tenant, subject);
}
