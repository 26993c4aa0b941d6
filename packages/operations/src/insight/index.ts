export { type TaskList, taskListSchema, taskQuerySchema } from "./find-tasks.ts";
export { type Fleet, fleetSchema } from "./fleet.ts";
export { type Inbox, inboxQuerySchema, inboxSchema } from "./inbox.ts";
export { type Overview, overviewQuerySchema, overviewSchema } from "./overview.ts";
export { type Profile, profileSchema } from "./profile.ts";
export type { TaskSummary } from "./summary.ts";
export type { TaskFrame, TaskUpdate } from "./watch-task.ts";
