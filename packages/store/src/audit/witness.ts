import { AsyncLocalStorage } from "node:async_hooks";
import type { Change } from "@longhaul/lifecycle";
import type { ApiKeyRecord } from "../api-keys.ts";

/** Speaks for an operation while it runs, so that whatever it writes takes an audit record along. */
export interface Witness {
  /** The record to commit with a change. Undefined for someone else's change, which the operation only set off. */
  describeChange(change: Change): string | undefined;
  /** The record to store with a write that is no commit: the order to delete a task, or an edit of an outside agent. */
  describeWrite(target: { taskId: string } | { agent: string }): string;
  describeApiKey(key: ApiKeyRecord): string;
  /** A record that it gave has been stored. */
  stored(): void;
  /** Nothing was written, because the operation repeats the one that made or changed this task. */
  repeats(taskId: string): void;
}

const witnesses: AsyncLocalStorage<Witness> = new AsyncLocalStorage();

export function withWitness<Result>(witness: Witness, operation: () => Result): Result {
  return witnesses.run(witness, operation);
}

export function currentWitness(): Witness | undefined {
  return witnesses.getStore();
}
