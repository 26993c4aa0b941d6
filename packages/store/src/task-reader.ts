import { type Head, type JournalEntry, type LogEvent, type TimelineEntry, viewTask } from "@longhaul/lifecycle";
import { A2AError, type Message, type Task, type TaskStatus } from "@longhaul/protocol";
import { type Connection, reach } from "./connection.ts";
import { isTaskId } from "./ids.ts";
import type { Keys, TaskKey } from "./keys.ts";
import type { Lists } from "./lists.ts";
import { scanKeys } from "./redis/nodes.ts";

/** A head, and the token by which a commit says that it was decided on this head. */
export interface TaskVersion {
  head: Head;
  revision: string;
}

/** A task as it stood at one moment. The lists only grow, so their lengths pin down their contents too. */
export interface TaskRecord extends TaskVersion {
  status: TaskStatus;
  lastEventId: number;
  historyLength: number;
  journalLength: number;
  /** The first entries of its lists, as they are stored, where the read brought them along. */
  starts?: Record<"log" | "history" | "journal", string[]>;
}

/** How many entries of the log, the history and the journal a read brings along, to save the round trips of a small task. */
const ALONG = {
  nothing: [0, 0, 0],
  snapshot: [16, 16, 0],
  run: [16, 1, 16],
};
const ALONG_BYTES: number = 256 * 1024;

/** What a task is read for. */
export type Purpose = keyof typeof ALONG;

export interface Past {
  /** The first one. Undefined if the task has been removed. */
  message: Message | undefined;
  journal: JournalEntry[];
  log: LogEvent[];
}

export interface SnapshotOptions {
  /** How many of the latest messages to include. Default: all. */
  historyLength?: number;
  /** Default true. */
  artifacts?: boolean;
}

const RECORD_KEYS: TaskKey[] = ["head", "commits", "status", "log", "history", "journal"];

/** For a task that was there a moment ago. */
export function taskIsGone(taskId: string): A2AError {
  return new A2AError("TASK_NOT_FOUND", `Task ${taskId} has expired or been deleted.`, { metadata: { taskId } });
}

export function isGone(error: unknown): boolean {
  return error instanceof A2AError && error.reason === "TASK_NOT_FOUND";
}

export class TaskReader {
  readonly #redis: Connection;
  readonly #keys: Keys;
  readonly #lists: Lists;

  constructor(redis: Connection, keys: Keys, lists: Lists) {
    this.#lists = lists;
    this.#redis = redis;
    this.#keys = keys;
  }

  /** `taskId` may be any text. */
  async read(taskId: string, purpose: Purpose = "nothing"): Promise<TaskRecord | undefined> {
    if (!isTaskId(taskId)) return undefined;
    const keys = RECORD_KEYS.map((part) => this.#keys.task(taskId, part));
    const reply = await reach(this.#redis.readTask(keys, [...ALONG[purpose], ALONG_BYTES]));
    if (!reply) return undefined;
    const [head, revision, status, [lastEventId, ...log], [historyLength, ...history], [journalLength, ...journal]] =
      reply;
    const starts = { log, history, journal };
    return {
      head: JSON.parse(head),
      revision,
      status: JSON.parse(status),
      lastEventId,
      historyLength,
      journalLength,
      starts,
    };
  }

  /** What a run starts from, as of the record. */
  async pastOf({ head, starts, lastEventId, journalLength }: TaskRecord): Promise<Past> {
    const [[message], journal, log] = await Promise.all([
      this.#lists.range<Message>(head.id, "history", 0, 1, starts?.history),
      this.#lists.range<JournalEntry>(head.id, "journal", 0, journalLength, starts?.journal),
      this.#lists.range<LogEvent>(head.id, "log", 0, lastEventId, starts?.log),
    ]);
    return { message, journal, log };
  }

  /** Just the heads, in the order of the ids, which may be any text. A deleted task has none. */
  heads(taskIds: string[]): Promise<(Head | undefined)[]> {
    const heads = taskIds.map(async (taskId): Promise<Head | undefined> => {
      const stored = isTaskId(taskId) && (await reach(this.#redis.get(this.#keys.task(taskId, "head"))));
      const head: Head | undefined = stored ? JSON.parse(stored) : undefined;
      return head?.deletedAt === undefined ? head : undefined;
    });
    return Promise.all(heads);
  }

  /** The completed tasks that offer their result under this key. Each did so in its own partition, as it completed. */
  async cached(cacheKey: string): Promise<TaskRecord[]> {
    const offers = this.#keys.partitions.map(async (partition) => {
      const taskId = await reach(this.#redis.get(this.#keys.cachedResult(partition, cacheKey)));
      return (taskId && (await this.read(taskId))) || [];
    });
    return (await Promise.all(offers)).flat();
  }

  /** Every task, in no order. It goes through all of Redis's keys, so it is for tools and not for requests. */
  async *all(): AsyncGenerator<TaskRecord> {
    for await (const page of this.pages()) yield* page;
  }

  /** The same, a few hundred at a time. */
  async *pages(): AsyncGenerator<TaskRecord[]> {
    const seen = new Set<string>();
    for await (const keys of scanKeys(this.#redis, this.#keys.headPattern())) {
      const ids = keys.map((key) => key.split(":").at(-2) ?? "");
      const records = await Promise.all(ids.filter((id) => !seen.has(id) && seen.add(id)).map((id) => this.read(id)));
      yield records.filter((record) => record !== undefined);
    }
  }

  /** The task as its caller sees it, as of the record. Throws if it has been removed since. */
  async snapshot(
    record: TaskRecord,
    { historyLength = Infinity, artifacts = true }: SnapshotOptions = {},
  ): Promise<Task> {
    const { id } = record.head;
    const firstMessage = Math.max(0, record.historyLength - historyLength);
    const [history, events] = await Promise.all([
      this.#lists.range<Message>(id, "history", firstMessage, record.historyLength, record.starts?.history),
      artifacts ? this.#lists.range<LogEvent>(id, "log", 0, record.lastEventId, record.starts?.log) : [],
    ]);
    const isWhole =
      history.length === Math.min(historyLength, record.historyLength) &&
      events.length === (artifacts ? record.lastEventId : 0);
    if (!isWhole) throw taskIsGone(id);
    return viewTask({ history, events, ...record });
  }

  /** The same for several, less those that have been removed. */
  async snapshots(records: TaskRecord[], options?: SnapshotOptions): Promise<Task[]> {
    const tasks = records.map((record) =>
      this.snapshot(record, options).catch((error) => (isGone(error) ? [] : Promise.reject(error))),
    );
    return (await Promise.all(tasks)).flat();
  }

  // Each of these takes the index of the first entry, and the index to stop before. The default is the whole list.

  events(taskId: string, from?: number, before?: number): Promise<LogEvent[]> {
    return this.#lists.range(taskId, "log", from, before);
  }

  history(taskId: string, from?: number, before?: number): Promise<Message[]> {
    return this.#lists.range(taskId, "history", from, before);
  }

  journal(taskId: string, from?: number, before?: number): Promise<JournalEntry[]> {
    return this.#lists.range(taskId, "journal", from, before);
  }

  timeline(taskId: string, from?: number, before?: number): Promise<TimelineEntry[]> {
    return this.#lists.range(taskId, "timeline", from, before);
  }
}
