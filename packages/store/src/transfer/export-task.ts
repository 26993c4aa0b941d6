import { Packing } from "@longhaul/blobs";
import { isTerminal } from "@longhaul/lifecycle";
import { reach } from "../connection.ts";
import { possibleChores } from "../footprint.ts";
import { type ListName, PAGE_BYTES, type Page } from "../lists.ts";
import type { StoreParts } from "../parts.ts";
import { findReceipt, requestKeysOf } from "../receipts.ts";
import type { TaskRecord } from "../task-reader.ts";
import { LISTS, type Line, type TaskLine } from "./records.ts";

export interface ExportParts extends StoreParts {
  /** Gains the id of each task with an entry that may refer to a file. */
  referring: Set<string>;
}

/** Reads all of a small task at once, so that many can be read side by side. A large one is read as its lines are taken. */
export async function exportTask(parts: ExportParts, taskId: string): Promise<AsyncIterable<Line> | Line[]> {
  const { redis, keys, store } = parts;
  const record = await store.tasks.read(taskId);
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
  if (!log || !history || !journal || !timeline) return [];
  const [chores, webhooks, receipts, deleting, turn] = await Promise.all([
    Promise.all(possibleChores(head).map(async (chore) => ((await isIn(keys.due(partition), chore)) ? chore : []))),
    store.webhooks.of(head),
    receiptsOf(parts, taskId),
    isIn(keys.deleted(partition), taskId),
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
  });
}

type Part = Page<unknown> & { from: number };

/** A page of a list as it stood when the record was read. Undefined if the task has been removed since. */
async function readList(
  parts: ExportParts,
  record: TaskRecord,
  list: ListName,
  from: number,
): Promise<Part | undefined> {
  const { redis, keys, referring } = parts;
  const { lastEventId: log, historyLength: history, journalLength: journal } = record;
  const before = { log, history, journal, timeline: undefined }[list];
  const key = keys.task(record.head.id, list);
  const [length, ...stored] = await reach(redis.readPage(key, from, before ?? Number.MAX_SAFE_INTEGER, PAGE_BYTES));
  if (length < (before ?? from)) return undefined;
  if (stored.some(Packing.mayNeedFiles)) referring.add(record.head.id);
  return { from, length: before ?? length, entries: stored.map((entry): unknown => JSON.parse(entry)) };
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
      if (!next) throw new Error(`Task ${record.head.id} was removed while it was being exported. Export again.`);
      ({ from, entries } = next);
    }
    lists[list] = { from, entries };
  }
  yield { ...task, lists };
}

async function receiptsOf({ redis, keys, store }: StoreParts, taskId: string): Promise<TaskLine["receipts"]> {
  const receipts: TaskLine["receipts"] = [];
  for await (const page of requestKeysOf(redis, keys, taskId)) {
    const reads = page.map(async (key) => {
      const [receipt, leftMs] = await Promise.all([
        findReceipt(redis, keys, taskId, key),
        reach(redis.pttl(keys.receipt(taskId, key))),
      ]);
      if (receipt?.taskId !== taskId) return [];
      return { key, fingerprint: receipt.fingerprint, expiresAt: store.clock.now() + leftMs };
    });
    receipts.push(...(await Promise.all(reads)).flat());
  }
  return receipts;
}
