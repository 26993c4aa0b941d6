import { callerQuerySchema, deletedSchema } from "@longhaul/operations";
import { idSchema } from "@longhaul/protocol";
import { z } from "zod";
import { type AdminRoute, adminRoute } from "./admin-route.ts";

export const DELETION_ROUTES: AdminRoute[] = [
  adminRoute({
    method: "DELETE",
    path: "/admin/tasks/:taskId",
    rule: "operator.deleteTask",
    summary: "Delete a task",
    description:
      "An unfinished task is canceled first. It is pending until its parent, children, clean-up and webhooks have heard.",
    params: z.object({ taskId: idSchema }),
    response: deletedSchema,
    handle: ({ operations, call, params }) => operations.deletions.deleteTask(call, params.taskId),
  }),
  adminRoute({
    method: "DELETE",
    // The subject is in the query, since one such as ".." cannot stand in a path.
    path: "/admin/callers",
    rule: "operator.deleteCaller",
    summary: "Delete all of a caller's data",
    description: "Its tasks with every agent, its contexts and its uploads. Nothing is left once both counts are 0.",
    query: callerQuerySchema,
    response: deletedSchema,
    handle: ({ operations, call, query }) => operations.deletions.deleteCaller(call, query),
  }),
];
