import type { Cause } from "@longhaul/lifecycle";
import { idSchema } from "@longhaul/protocol";
import type { Store } from "@longhaul/store";
import { z } from "zod";
import type { Gate } from "./gate.ts";
import type { OperatorCall } from "./operator.ts";
import { requireRole } from "./permissions.ts";

// Strict, since a misspelt tenant would delete the data of a namesake in the admin's own.
export const callerQuerySchema = z.strictObject({
  subject: z.string().min(1).max(512).describe("The caller, as a task's `owner.subject` gives it."),
  tenant: idSchema.optional().describe("Default: your own."),
});
export type CallerQuery = z.output<typeof callerQuerySchema>;

export const deletedSchema = z.object({
  deleted: z.int().describe("How many tasks are gone."),
  pending: z.int().describe("How many more the workers will remove."),
});
export type Deleted = z.output<typeof deletedSchema>;

/** What an admin can delete. */
export class Deletions {
  readonly #store: Store;
  readonly #gate: Gate;

  constructor(store: Store, gate: Gate) {
    this.#store = store;
    this.#gate = gate;
  }

  deleteTask(call: OperatorCall, taskId: string): Promise<Deleted> {
    return this.#gate.passToTask({ operation: "operator.deleteTask", caller: call.caller, taskId }, () =>
      this.#store.removal.deleteTask(taskId, causeOf(call)),
    );
  }

  deleteCaller(call: OperatorCall, { subject, tenant = call.caller.tenant }: CallerQuery): Promise<Deleted> {
    const { caller } = call;
    const owner = { tenant, subject };
    return this.#gate.pass({ operation: "operator.deleteCaller", caller, owner }, () => {
      requireRole(caller, "admin", "Deleting this caller's data", tenant);
      return this.#store.removal.deleteCaller(owner, causeOf(call));
    });
  }
}

function causeOf({ caller }: OperatorCall): Cause {
  return { actor: { type: "operator", id: caller.subject }, operation: "delete" };
}
