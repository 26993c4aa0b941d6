import {
  failedDeliveriesQuerySchema,
  failedDeliveriesSchema,
  noteRequestSchema,
  resendRequestSchema,
  resentSchema,
  resumeRequestSchema,
  taskDetailsSchema,
} from "@longhaul/operations";
import type { Hono } from "hono";
import { type AdminRoute, type AdminServices, adminRoute, taskPath } from "./admin-route.ts";
import { DELETION_ROUTES } from "./deletion-routes.ts";
import { INSIGHT_ROUTES } from "./insight-routes.ts";
import { REGISTRY_ROUTES } from "./registry-routes.ts";

/** The operator API. Routing and the OpenAPI document both come from this table. The first path that fits is taken. */
export const ADMIN_ROUTES: AdminRoute[] = [
  ...REGISTRY_ROUTES,
  ...INSIGHT_ROUTES,
  adminRoute({
    method: "GET",
    path: "/admin/tasks/:taskId",
    rule: "operator.getTask",
    summary: "Read a task with its waits, steps and timeline",
    params: taskPath,
    response: taskDetailsSchema,
    handle: ({ operations, call, params }) => operations.operator.getTask(call, params.taskId),
  }),
  adminRoute({
    method: "POST",
    path: "/admin/tasks/:taskId/pause",
    rule: "operator.pause",
    summary: "Pause a task",
    description: "Steps that are running finish, and no new one starts.",
    params: taskPath,
    body: noteRequestSchema,
    response: taskDetailsSchema,
    handle: ({ operations, call, params, body }) => operations.operator.pause(call, params.taskId, body),
  }),
  adminRoute({
    method: "POST",
    path: "/admin/tasks/:taskId/resume",
    rule: "operator.resume",
    summary: "Lift a pause, or decide an approval",
    params: taskPath,
    body: resumeRequestSchema,
    response: taskDetailsSchema,
    handle: ({ operations, call, params, body }) => operations.operator.resume(call, params.taskId, body),
  }),
  adminRoute({
    method: "POST",
    path: "/admin/tasks/:taskId/cancel",
    rule: "operator.cancel",
    summary: "Cancel a task",
    params: taskPath,
    body: noteRequestSchema,
    response: taskDetailsSchema,
    handle: ({ operations, call, params, body }) => operations.operator.cancel(call, params.taskId, body),
  }),
  adminRoute({
    method: "POST",
    path: "/admin/tasks/:taskId/rerun",
    rule: "operator.rerun",
    summary: "Start a failed task again",
    description: "Answers with a new task, which keeps the finished steps. Asking again gives the same new task.",
    params: taskPath,
    body: noteRequestSchema,
    response: taskDetailsSchema,
    handle: ({ operations, call, params, body }) => operations.operator.rerun(call, params.taskId, body),
  }),
  adminRoute({
    method: "GET",
    path: "/admin/webhooks/failed",
    rule: "operator.listFailedWebhooks",
    summary: "List the webhooks with deliveries that were given up on",
    query: failedDeliveriesQuerySchema,
    response: failedDeliveriesSchema,
    handle: ({ operations, call, query }) => operations.deliveries.listFailed(call, query),
  }),
  adminRoute({
    method: "POST",
    path: "/admin/tasks/:taskId/webhooks/resend",
    rule: "operator.resendWebhooks",
    summary: "Send a task's failed deliveries again",
    description: "Each webhook gets the first event that failed and all after it, in order and with the same ids.",
    params: taskPath,
    body: resendRequestSchema,
    response: resentSchema,
    handle: ({ operations, call, params, body }) => operations.deliveries.resend(call, params.taskId, body),
  }),
  ...DELETION_ROUTES,
];

export function addAdminRoutes(app: Hono, services: AdminServices): void {
  for (const route of ADMIN_ROUTES) app.on(route.method, route.path, (c) => route.serve(c, services));
}
