export { type CommitResult, Writer } from "./committer.ts";
export { isOutage, outlastOutage } from "./connection.ts";
export type { DueItem, DueKind } from "./due.ts";
export { digest, isTaskId, newTaskIds } from "./ids.ts";
export type { HeldJob, QueueConsumer } from "./queue-consumer.ts";
export type { Receipt, RequestIdentity } from "./receipts.ts";
export { openStore, type Store, type StoreOptions } from "./store.ts";
export type { ListPosition } from "./task-index.ts";
export type { TaskRecord, TaskVersion } from "./task-reader.ts";
