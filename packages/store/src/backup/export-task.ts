import { isTerminal, restartsOf } from "@longhaul/task";
import { LISTS, type ListName } from "../archive/stored-task.ts";
import { reach } from "../redis/connection.ts";
import { inParts } from "../sql/database.ts";
import { possibleDueEntries } from "../tasks/footprint.ts";
import { PAGE_BYTES, type Page } from "../tasks/lists.ts";
import { findReceipt, type RequestIdentity, requestsIn, requestsOf } from "../tasks/receipts.ts";
import type { TaskRecord } from "../tasks/record.ts";
import type { BackupParts } from "./parts.ts";
import type { Line, TaskLine } from "./records.ts";

export interface ExportParts extends BackupParts {
  /** Gains the id of each task with an entry that may refer to a file. */
  referring: Set<string>;
}

/** Reads all of a small task at once, so that many can be read side by side. A large one is read as its lines are taken. */
export async function exportTask(parts: ExportParts, taskId: string): Promise<AsyncIterable<Line> | Line[]> {
  const { redis, keys, tasks } = parts;
  const record = await tasks.get(taskId);
  if (!record) return [];
  const { head, status, lastEventId } = record;
  const partition = keys.partitionOf(taskId);
  // An import that was cut off may have left it parked.
  const isIn = async (set: string, member: string): Promise<boolean> =>
    (await Promise.all([set, keys.parked(set)].map((key) => reach(redis.zscore(key, member))))).some(Boolean);

  const [log, history, journal, timeline] = await Promise.all([
    readList(parts, record, "log", 0),
    readList(parts, record, "history", 0),
    readList(parts, record, "journal", 0),
    readList(parts, record, "timeline", 0),
  ]);
  if (await hasRestarted(parts, record)) return exportTask(parts, taskId);
  if (!log || !history || !journal || !timeline) return [];
  const [chores, webhooks, receipts, deleting, needed, turn] = await Promise.all([
    Promise.all(possibleDueEntries(head).map(async (entry) => ((await isIn(keys.due(partition), entry)) ? entry : []))),
    parts.webhooks.of(head),
    receiptsOf(parts, record),
    isIn(keys.deleted(partition), taskId),
    parts.isNeeded(head),
    head.serial && !isTerminal(head.state) ? reach(redis.zscore(keys.context(head, "gate"), taskId)) : null,
  ]);
  return linesOf(parts, record, {
    type: "task",
    head,
    status,
    lists: { log, history, journal, timeline },
    turn: turn === null ? undefined : Number(turn),
    chores: chores.flat(),
    // A live task's webhook can have got further since the task was read.
    webhooks: webhooks.map(({ key, webhook, progress }) => ({
      key,
      webhook,
      progress: { ...progress, cursor: Math.min(progress.cursor, lastEventId) },
    })),
    receipts,
    deleting: deleting || undefined,
    needed,
  });
}

/** A restart replaces the journal, so what has been read of it since the record may be another generation's. */
async function hasRestarted({ tasks }: ExportParts, { head }: TaskRecord): Promise<boolean> {
  if (isTerminal(head.state)) return false;
  const [now] = await tasks.heads([head.id]);
  return now !== undefined && restartsOf(now) !== restartsOf(head);
}

type Part = Page<unknown> & { from: number };

/** A page of a list as it stood when the record was read. Undefined if the task has been removed since. */
async function readList(
  parts: ExportParts,
  record: TaskRecord,
  list: ListName,
  from: number,
): Promise<Part | undefined> {
  const { lists, codec, referring } = parts;
  const { lastEventId: log, historyLength: history, journalLength: journal } = record;
  const before = { log, history, journal, timeline: undefined }[list];
  const { length: shortLength = 0, entries: short } = record.archived?.lists[list] ?? {};
  const { length, entries: stored } = short
    ? { length: shortLength, entries: short }
    : await lists.stored(record.head.id, list, from, before ?? Number.MAX_SAFE_INTEGER, PAGE_BYTES);
  if (length < (before ?? from)) return undefined;
  if (stored.some((entry) => codec.mayNeedFiles(entry))) referring.add(record.head.id);
  return { from, length: before ?? length, entries: stored.map((entry) => codec.decode(entry)) };
}

async function* linesOf(
  parts: ExportParts,
  record: TaskRecord,
  task: TaskLine & { lists: Record<ListName, Part> },
): AsyncGenerator<Line> {
  const lists: TaskLine["lists"] = { ...task.lists };
  for (const list of LISTS) {
    let { from, entries, length } = task.lists[list];
    while (from + entries.length < length) {
      yield { type: "entries", taskId: record.head.id, list, from, entries };
      const next = await readList(parts, record, list, from + entries.length);
      if (!next || (list === "journal" && (await hasRestarted(parts, record))))
        throw new Error(`Task ${record.head.id} was removed or restarted while it was being exported. Export again.`);
      ({ from, entries } = next);
    }
    lists[list] = { from, entries };
  }
  yield { ...task, lists };
}

/** The task can move while its requests are read from Redis, so the archive is asked afterwards. */
async function requestsFor(parts: BackupParts, { head, archived }: TaskRecord): Promise<RequestIdentity[]> {
  if (archived) return requestsIn(archived.commits);
  const found: RequestIdentity[] = [];
  for await (const page of requestsOf(parts.redis, parts.keys, head.id)) found.push(...page);
  const moved = requestsIn((await parts.archive.record(head.id))?.commits ?? {});
  return [...new Map([...moved, ...found].map((request) => [request.key, request])).values()];
}

async function receiptsOf(parts: BackupParts, record: TaskRecord): Promise<TaskLine["receipts"]> {
  const { redis, keys, clock } = parts;
  const taskId = record.head.id;
  const receipts: TaskLine["receipts"] = [];
  for (const page of inParts(await requestsFor(parts, record))) {
    const reads = page.map(async ({ key, fingerprint }) => {
      const [receipt, leftMs] = await Promise.all([
        findReceipt(redis, keys, taskId, key),
        reach(redis.pttl(keys.receipt(taskId, key))),
      ]);
      // It has expired, and only the task remembers the request.
      if (receipt?.taskId !== taskId || leftMs < 0) return { key, fingerprint, expiresAt: 0 };
      return { key, fingerprint: receipt.fingerprint, expiresAt: clock.now() + leftMs };
    });
    receipts.push(...(await Promise.all(reads)));
  }
  return receipts;
}
