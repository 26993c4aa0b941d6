import { statusError } from "@longhaul/http";
import {
  fleetSchema,
  inboxQuerySchema,
  inboxSchema,
  overviewQuerySchema,
  overviewSchema,
  profileSchema,
  taskListSchema,
  taskQuerySchema,
} from "@longhaul/operations";
import { type AdminRoute, adminRoute, taskPath } from "./admin-route.ts";

/** The operator routes that find tasks and watch the installation. */
export const INSIGHT_ROUTES: AdminRoute[] = [
  adminRoute({
    method: "GET",
    path: "/admin/tasks",
    rule: "operator.listTasks",
    summary: "List and search tasks",
    description: "Newest first.",
    query: taskQuerySchema,
    response: taskListSchema,
    handle: ({ operations, call, query }) => operations.insight.listTasks(call, query),
  }),
  adminRoute({
    method: "GET",
    path: "/admin/inbox",
    rule: "operator.getInbox",
    summary: "List all that waits for a person, the longest wait first",
    query: inboxQuerySchema,
    response: inboxSchema,
    handle: ({ operations, call, query }) => operations.insight.inbox(call, query),
  }),
  adminRoute({
    method: "GET",
    path: "/admin/tasks/:taskId/stream",
    rule: "operator.watchTask",
    summary: "Follow a task live",
    description:
      "The first frame is `{ details }`, and each later one `{ update }`. It closes when nothing more can come.",
    params: taskPath,
    response: ["text/event-stream"],
    async handle({ operations, streams, call, params, c }): Promise<Response> {
      const events = await operations.insight.watchTask(call, params.taskId, c.req.raw.signal);
      return streams.respond(c, { events, encode: ({ frame }) => frame, encodeError: statusError });
    },
  }),
  adminRoute({
    method: "GET",
    path: "/admin/overview",
    rule: "operator.getOverview",
    summary: "Read throughput, latency, failures and queue depth over time",
    query: overviewQuerySchema,
    response: overviewSchema,
    handle: ({ operations, call, query }) => operations.insight.overview(call, query),
  }),
  adminRoute({
    method: "GET",
    path: "/admin/workers",
    rule: "operator.listWorkers",
    summary: "List the live workers and the agents' versions",
    response: fleetSchema,
    handle: ({ operations, call }) => operations.insight.fleet(call),
  }),
  adminRoute({
    method: "GET",
    path: "/admin/me",
    rule: "operator.getProfile",
    summary: "Say who you are and what you may do",
    response: profileSchema,
    handle: ({ operations, call }) => operations.insight.profile(call),
  }),
];
