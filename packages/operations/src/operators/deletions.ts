import { idSchema } from "@longhaul/protocol";
import { z } from "zod";
import { requireRole } from "../auth/permissions.ts";
import { operatorOperation, taskOperation } from "../operation.ts";
import { byOperator } from "./operator.ts";
import { taskIdSchema } from "./operator-requests.ts";
import { labelListSchema } from "./queries/task-query.ts";

// Strict, since a misspelt tenant would delete the data of a namesake in the admin's own.
const callerQuerySchema = z.strictObject({
  subject: z.string().min(1).max(512).describe("The caller, as a task's `owner.subject` gives it."),
  tenant: idSchema.optional().describe("Default: your own."),
});

// Strict, since a filter that is ignored would delete more than was meant.
const labelQuerySchema = z.strictObject({
  label: labelListSchema.describe("`NAME:VALUE`. If it is repeated, a task must have them all."),
  tenant: idSchema.optional().describe("Default: your own."),
});

const deletedSchema = z.object({
  deleted: z.int().describe("How many tasks are gone."),
  pending: z.int().describe("How many more the workers will remove."),
});

const DELETION = { method: "DELETE", permission: { role: "admin" }, output: deletedSchema } as const;

/** What an admin can delete. */
export const DELETION_OPERATIONS = {
  "operator.deleteTask": taskOperation({
    ...DELETION,
    path: "/admin/tasks/:taskId",
    summary: "Delete a task",
    description:
      "An unfinished task is canceled first. It is pending until its parent, children, clean-up and webhooks have heard.",
    input: taskIdSchema,
    includesDeleted: true,
    handle: ({ store }, context, { taskId }): Promise<z.output<typeof deletedSchema>> =>
      store.removal.deleteTask(taskId, byOperator(context, "delete")),
  }),
  "operator.deleteLabelled": operatorOperation({
    ...DELETION,
    path: "/admin/tasks",
    summary: "Delete all tasks that have a label",
    description: "In one tenant, with every agent and in any state. None is left once both counts are 0.",
    input: labelQuerySchema,
    handle({ store }, context, { label, tenant = context.caller.tenant }): Promise<z.output<typeof deletedSchema>> {
      requireRole(context.caller, "admin", "Deleting this tenant's tasks", tenant);
      return store.removal.deleteLabelled({ tenant, labels: label }, byOperator(context, "delete"));
    },
  }),
  "operator.deleteCaller": operatorOperation({
    ...DELETION,
    // The subject is in the query, since one such as ".." cannot stand in a path.
    path: "/admin/callers",
    summary: "Delete all of a caller's data",
    description:
      "Its tasks with every agent, its schedules, outside events, contexts and uploads. Nothing is left once both counts are 0.",
    input: callerQuerySchema,
    target: ({ subject, tenant }, { caller }) => ({ owner: { tenant: tenant ?? caller.tenant, subject } }),
    async handle(
      { store },
      context,
      { subject, tenant = context.caller.tenant },
    ): Promise<z.output<typeof deletedSchema>> {
      requireRole(context.caller, "admin", "Deleting this caller's data", tenant);
      // First, so that they start no task after the others are gone.
      const starting = await store.schedules.erase({ tenant, subject });
      const { deleted, pending } = await store.removal.deleteCaller({ tenant, subject }, byOperator(context, "delete"));
      return { deleted, pending: pending + starting };
    },
  }),
};
