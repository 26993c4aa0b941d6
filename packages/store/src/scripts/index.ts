/// <reference path="./lua.d.ts" />
import type { Result } from "ioredis";
import appendAudit from "./append-audit.lua";
import capUnsealed from "./cap-unsealed.lua";
import changeApiKey from "./change-api-key.lua";
import commit from "./commit.lua";
import countRanges from "./count-ranges.lua";
import dropPointers from "./drop-pointers.lua";
import listTasks from "./list-tasks.lua";
import moveWebhook from "./move-webhook.lua";
import orderDeletion from "./order-deletion.lua";
import sharePlaces from "./places.lua";
import postpone from "./postpone.lua";
import publishAddress from "./publish-address.lua";
import readClock from "./read-clock.lua";
import readPage from "./read-page.lua";
import readTask from "./read-task.lua";
import removeTask from "./remove-task.lua";
import renewWorker from "./renew-worker.lua";
import saveOutsideAgent from "./save-outside-agent.lua";
import saveWebhook from "./save-webhook.lua";
import sealAudit from "./seal-audit.lua";
import setAside from "./set-aside.lua";
import settleDue from "./settle-due.lua";
import takeDue from "./take-due.lua";
import takeTokens from "./take-tokens.lua";
import takeUnsealed from "./take-unsealed.lua";
import trimAudit from "./trim-audit.lua";

export const SCRIPTS: Record<string, { lua: string; numberOfKeys?: number }> = {
  commitChanges: { lua: commit },
  commitEvenIfFull: { lua: commit.replace("#!lua", "#!lua flags=allow-oom") },
  publishAddress: { lua: publishAddress, numberOfKeys: 1 },
  renewWorker: { lua: renewWorker, numberOfKeys: 1 },
  readClock: { lua: readClock, numberOfKeys: 1 },
  readTask: { lua: readTask, numberOfKeys: 6 },
  readPage: { lua: readPage, numberOfKeys: 1 },
  listTasks: { lua: listTasks, numberOfKeys: 1 },
  countRanges: { lua: countRanges, numberOfKeys: 1 },
  takeDue: { lua: takeDue, numberOfKeys: 1 },
  sharePlaces: { lua: sharePlaces, numberOfKeys: 4 },
  takeTokens: { lua: takeTokens, numberOfKeys: 2 },
  settleDue: { lua: settleDue, numberOfKeys: 1 },
  moveWebhook: { lua: moveWebhook, numberOfKeys: 3 },
  removeTask: { lua: removeTask },
  dropPointers: { lua: dropPointers },
  orderDeletion: { lua: orderDeletion, numberOfKeys: 2 },
  setAside: { lua: setAside, numberOfKeys: 1 },
  postpone: { lua: postpone, numberOfKeys: 1 },
  saveOutsideAgent: { lua: saveOutsideAgent, numberOfKeys: 4 },
  saveWebhook: { lua: saveWebhook, numberOfKeys: 4 },
  changeApiKey: { lua: changeApiKey, numberOfKeys: 2 },
  appendAudit: { lua: appendAudit, numberOfKeys: 2 },
  takeUnsealed: { lua: takeUnsealed, numberOfKeys: 3 },
  sealAudit: { lua: sealAudit, numberOfKeys: 4 },
  capUnsealed: { lua: capUnsealed, numberOfKeys: 2 },
  trimAudit: { lua: trimAudit, numberOfKeys: 2 },
};

export type CommitReply =
  | ["applied", admitted: 0 | 1, promoted: number]
  | ["conflict"]
  | ["lost"]
  | ["full", key: string]
  | ["repeat", receipt: string];
type BatchReply = (CommitReply | ["error", message: string])[];
type ListStart = [length: number, ...entries: string[]];
type TaskReply = [
  head: string,
  revision: string,
  status: string,
  log: ListStart,
  history: ListStart,
  journal: ListStart,
];
type UnsealedReply = [head: string, dropped: string, ...records: string[]];
type TailReply = [started: 0 | 1, length: number, oldest: string | null];
type ListReply = [total: number, idsAndTimes: (string | number)[]];

declare module "ioredis" {
  interface RedisCommander<Context> {
    commitChanges(keyCount: number, keys: string[], plans: string, args: string[]): Result<BatchReply, Context>;
    commitEvenIfFull(keyCount: number, keys: string[], plans: string, args: string[]): Result<BatchReply, Context>;
    publishAddress(key: string, url: string): Result<null, Context>;
    renewWorker(key: string, id: string, entry: string): Result<null, Context>;
    readClock(key: string): Result<[seconds: string, microseconds: string], Context>;
    readTask(keys: string[], args: number[]): Result<TaskReply | null, Context>;
    readPage(key: string, from: number, before: number, bytes: number): Result<[number, ...string[]], Context>;
    listTasks(key: string, args: (string | number)[]): Result<ListReply, Context>;
    countRanges(key: string, bounds: number[]): Result<number[], Context>;
    moveWebhook(keys: string[], args: (string | number)[]): Result<0 | 1, Context>;
    saveOutsideAgent(keys: string[], args: (string | number)[]): Result<"applied" | "conflict" | "full", Context>;
    saveWebhook(keys: string[], args: (string | number)[]): Result<0 | 1, Context>;
    changeApiKey(keys: string[], id: string, stored: string, record: string): Result<0 | 1, Context>;
    appendAudit(keys: string[], args: (string | number)[]): Result<null, Context>;
    takeUnsealed(keys: string[], most: number, turnMs: number): Result<UnsealedReply | null, Context>;
    sealAudit(keys: string[], args: (string | number | Buffer)[]): Result<0 | 1, Context>;
    capUnsealed(keys: string[], most: number): Result<TailReply, Context>;
    trimAudit(keys: string[], lastId: string, record: string): Result<null, Context>;
    takeDue(key: string, offset: number, lease: number, most: number): Result<[number, ...string[]], Context>;
    sharePlaces(keys: string[], request: string): Result<[taken: number, ahead: number, ...called: string[]], Context>;
    takeTokens(keys: string[], args: (string | number)[]): Result<[taken: number, waitMs: number], Context>;
    removeTask(keyCount: number, keys: string[], args: string[]): Result<0 | 1, Context>;
    dropPointers(keyCount: number, keys: string[], taskId: string): Result<null, Context>;
    orderDeletion(keys: string[], now: number, idsAndRecords: string[]): Result<number, Context>;
    setAside(key: string, keptMs: number, entries: string[]): Result<null, Context>;
    postpone(key: string, member: string, score: number): Result<null, Context>;
    settleDue(key: string, entry: string, leaseEnd: number, next: number | ""): Result<null, Context>;
  }
}
