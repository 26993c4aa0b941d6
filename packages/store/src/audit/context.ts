import { AsyncLocalStorage } from "node:async_hooks";
import type { Change, Owner } from "@longhaul/task";
import type { ApiKeyRecord } from "../auth/api-key.ts";

/** Supplies the running operation's audit records, so that the store can add one to each write that the operation makes. */
export interface AuditContext {
  /** The record to commit with a change. Undefined for someone else's change, which the operation only set off. */
  describeChange(change: Change): string | undefined;
  /** The record to store with a write that is no commit: a deletion's order, an outside event, or an edit of an outside agent or a schedule. */
  describeWrite(target: { taskId?: string; agent?: string; scheduleId?: string; owner?: Owner }): string;
  describeApiKey(key: ApiKeyRecord): string;
  /** A record that it gave has been stored. */
  stored(): void;
  /** Nothing was written, because the operation repeats the one that made or changed this task. */
  repeats(taskId: string): void;
}

const auditContexts: AsyncLocalStorage<AuditContext> = new AsyncLocalStorage();

export function withAuditContext<Result>(auditContext: AuditContext, operation: () => Result): Result {
  return auditContexts.run(auditContext, operation);
}

export function currentAuditContext(): AuditContext | undefined {
  return auditContexts.getStore();
}
