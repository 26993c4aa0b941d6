import { merge } from "@longhaul/protocol";
import { digest } from "@longhaul/task";
import { dueEntry } from "../agenda/lanes.ts";
import type { Codec } from "../codec/codec.ts";
import { type Connection, reach } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import { scanHash } from "../redis/scans.ts";
import { readWords } from "../search/task-words.ts";
import { VALUES_REVISION } from "../tasks/conversations.ts";
import { indexEntries } from "../tasks/footprint.ts";
import { type Heads, OPEN_WORK } from "../tasks/heads.ts";
import { type Lists, PAGE_BYTES } from "../tasks/lists.ts";
import { isConfigField } from "../webhooks/layout.ts";
import { archivedEntries, indexName } from "./entries.ts";
import { groupCommit } from "./group-commit.ts";
import {
  type ArchivedRecord,
  firstArchived,
  LISTS,
  type ListName,
  packEntries,
  RECORD,
  type Segment,
  type StoredPage,
} from "./stored-task.ts";
import { TaskScripts } from "./task-scripts.ts";
import type { Tiers } from "./tiers.ts";
import { type TaskWrite, type ValueWrite, writeTasks } from "./writes.ts";

/** How long Redis remembers a task that has moved or been erased, so that a frozen process cannot make it again. */
export const MARKER_MS: number = 10 * 60_000;
/** Each can be 16 MiB. */
const VALUES_AT_ONCE = 10;

interface HandOverParts {
  redis: Connection;
  keys: Keys;
  codec: Codec;
  lists: Lists;
  heads: Heads;
  tiers: Tiers;
}

/** A task as it was in Redis at one moment. */
export interface TaskCopy extends Omit<ArchivedRecord, "lists"> {
  fence: number;
  /** Changes with every commit, and with a webhook's progress. */
  stamp: string;
  starts: Record<ListName, StoredPage>;
}

/** Moves tasks from Redis to the database. A crash at any point leaves the task whole in Redis, to be moved again. */
export class HandOver {
  readonly #parts: HandOverParts;
  readonly #scripts: TaskScripts;
  readonly #write: (task: TaskWrite) => Promise<boolean>;

  constructor(parts: HandOverParts) {
    this.#parts = parts;
    this.#scripts = new TaskScripts(parts.redis, parts.keys);
    this.#write = groupCommit(parts.tiers, writeTasks);
  }

  /** Undefined if Redis does not have the task. */
  async copy(taskId: string): Promise<TaskCopy | undefined> {
    const { codec } = this.#parts;
    const reply = await this.#scripts.copy(taskId);
    if (!reply) return undefined;
    const [fence, stamp, head, status, commitFields, webhookFields, ...lists] = reply;
    const { revision = "", fence: _, ...commits }: Record<string, string> = JSON.parse(commitFields);
    const openWork = commits[OPEN_WORK];
    // The archive has the whole head, but a writer that has read it from Redis builds on this after a restore.
    if (openWork !== undefined) commits[OPEN_WORK] = codec.decodeText(openWork);
    const webhooks: Record<string, string> = JSON.parse(webhookFields);
    for (const [field, text] of Object.entries(webhooks)) {
      if (isConfigField(field)) webhooks[field] = codec.decodeText(text);
    }
    const listAt = (index: number): StoredPage => {
      const lines = String(lists[index * 2 + 1]);
      return { length: Number(lists[index * 2]), entries: lines === "" ? [] : lines.split("\n") };
    };
    const moved = firstArchived({ commits }, "log");
    const log = moved > 0 ? { length: moved + listAt(0).length, entries: [] } : listAt(0);
    return {
      fence: Number(fence),
      stamp,
      head: this.#parts.heads.decodeWith(head, openWork),
      status: codec.decode(status),
      revision,
      commits,
      webhooks,
      starts: { log, history: listAt(1), journal: listAt(2), timeline: listAt(3) },
    };
  }

  /** Gives a task that stays in Redis a row, so that search finds it. */
  async index(copy: TaskCopy): Promise<void> {
    const { redis, keys } = this.#parts;
    const { head, fence } = copy;
    if (!(await this.#write({ head, fence, words: await this.#wordsOf(copy) }))) return;
    await reach(
      redis.endOverlap(keys.task(head.id, "commits"), keys.overlap(keys.partitionOf(head.id)), head.id, fence),
    );
  }

  /** False if the task has changed since it was copied. It is then still in Redis. */
  async move(copy: TaskCopy): Promise<boolean> {
    const [write, { values, revision }] = await Promise.all([this.pack(copy), this.#valuesOf(copy)]);
    if (!write || !(await this.#write(merge(write, { values })))) return false;
    return this.#evict(copy, revision);
  }

  /** All that the database gets of a task that moves, but for its conversation's values. Undefined if the task has gone. */
  async pack(copy: TaskCopy): Promise<TaskWrite | undefined> {
    const { head, status, fence } = copy;
    const segments = await this.#segmentsOf(copy);
    const entries = archivedEntries(this.#parts.keys, head, Date.parse(status.timestamp ?? ""));
    return segments && { head, fence, body: { segments, entries }, words: await this.#wordsOf(copy) };
  }

  /** The index would show them in the clear, so an encrypted task has none. */
  async #wordsOf({ head, starts }: TaskCopy): Promise<string[]> {
    return this.#parts.codec.isEncrypting ? [] : readWords(this.#parts, head, starts);
  }

  /** Undefined if the task has gone from Redis in the meantime. */
  async #segmentsOf({ fence: _, stamp: __, starts, ...rest }: TaskCopy): Promise<Segment[] | undefined> {
    const { codec, lists: source } = this.#parts;
    const segments: Segment[] = [];
    const lists: ArchivedRecord["lists"] = { ...starts };
    for (const list of LISTS) {
      const { length, entries } = starts[list];
      const isShort = entries.length === length;
      lists[list] = { length, entries: isShort ? entries.map((entry) => codec.decodeText(entry)) : undefined };
      for (let first = firstArchived(rest, list); !isShort && first < length; ) {
        const page = await source.stored(rest.head.id, list, first, length, PAGE_BYTES);
        if (page.entries.length === 0) return undefined;
        segments.push({ list, first, data: packEntries(codec, page.entries) });
        first += page.entries.length;
      }
    }
    const record: ArchivedRecord = merge(rest, { lists });
    return [{ list: RECORD, first: 0, data: codec.pack(JSON.stringify(record)) }, ...segments];
  }

  /** The values that the task's conversation has in Redis move with it. `revision` tells whether any is set later. */
  async #valuesOf({ head }: TaskCopy): Promise<{ values: ValueWrite[]; revision?: string }> {
    const { redis, keys, codec } = this.#parts;
    const key = keys.context(head, "state");
    const values: ValueWrite[] = [];
    if (!(await this.#scripts.exists(head.id, key))) return { values };
    const revision = await reach(redis.hget(key, VALUES_REVISION));
    // The task's own fence is older than a value that has been set since the copy, which could then lose to a stale one.
    const [seconds, microseconds] = await reach(redis.readClock(key));
    const fence = Number(seconds) * 1_000_000 + Number(microseconds);
    for await (const page of scanHash(redis, key, '"*', VALUES_AT_ONCE)) {
      for (const [field, stored] of page) {
        const data = codec.pack(JSON.stringify(stored === "" ? [field] : [field, codec.decodeText(stored)]));
        values.push({ context: indexName(keys, key), name: digest(field), fence, data });
      }
    }
    return { values, revision: revision ?? "" };
  }

  /** For an unfinished task, Redis keeps its timer, its topics, its place in a serial context, and a marker that never expires. */
  async #evict({ head, fence, stamp, webhooks }: TaskCopy, valuesRevision: string | undefined): Promise<boolean> {
    const { keys } = this.#parts;
    const { id } = head;
    const partition = keys.partitionOf(id);
    const entries = [
      ...indexEntries(keys, head, 0).filter(
        ({ key, member }) => member !== dueEntry("timer", id) && key !== keys.eventWaiters(partition),
      ),
      { key: keys.overlap(partition), member: id },
      { key: keys.unfinished(partition), member: id },
    ];
    return this.#scripts.evict({
      id,
      stamp,
      fence: String(fence),
      hasWebhooks: Object.keys(webhooks).length > 0,
      markerMs: head.finishedAt === undefined ? undefined : String(MARKER_MS),
      values: valuesRevision,
      contextKeys: [keys.context(head, "turns"), keys.context(head, "state")],
      entries,
    });
  }
}
