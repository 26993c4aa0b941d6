import type { Role } from "@longhaul/auth";
import type { OperationName } from "@longhaul/protocol";

export interface Rule {
  role: Role;
  /** Whether the operation can change anything. */
  writes: boolean;
}

/** A caller reaches only its own tasks, and only with the scopes that their agent requires. */
const A2A_RULES = {
  sendMessage: { role: "caller", writes: true },
  sendStreamingMessage: { role: "caller", writes: true },
  getTask: { role: "caller", writes: false },
  listTasks: { role: "caller", writes: false },
  cancelTask: { role: "caller", writes: true },
  subscribeToTask: { role: "caller", writes: false },
  createTaskPushNotificationConfig: { role: "caller", writes: true },
  getTaskPushNotificationConfig: { role: "caller", writes: false },
  listTaskPushNotificationConfigs: { role: "caller", writes: false },
  deleteTaskPushNotificationConfig: { role: "caller", writes: true },
  getExtendedAgentCard: { role: "caller", writes: false },
} satisfies Record<OperationName, Rule>;

/** Every operation that acts for someone. An operator's role counts in the tenant that the task belongs to. */
export const RULES = {
  ...A2A_RULES,
  uploadFile: { role: "caller", writes: true },
  downloadFile: { role: "caller", writes: false },
  "operator.getTask": { role: "viewer", writes: false },
  "operator.listTasks": { role: "viewer", writes: false },
  "operator.getInbox": { role: "viewer", writes: false },
  "operator.watchTask": { role: "viewer", writes: false },
  "operator.getOverview": { role: "viewer", writes: false },
  "operator.listWorkers": { role: "viewer", writes: false },
  "operator.getProfile": { role: "viewer", writes: false },
  "operator.readMetrics": { role: "viewer", writes: false },
  "operator.pause": { role: "operator", writes: true },
  "operator.resume": { role: "operator", writes: true },
  "operator.cancel": { role: "operator", writes: true },
  "operator.rerun": { role: "operator", writes: true },
  "operator.listOutsideAgents": { role: "admin", writes: false },
  "operator.registerAgent": { role: "admin", writes: true },
  "operator.setAgentWeight": { role: "admin", writes: true },
  "operator.removeAgent": { role: "admin", writes: true },
  "operator.listFailedWebhooks": { role: "viewer", writes: false },
  "operator.resendWebhooks": { role: "operator", writes: true },
  "operator.deleteTask": { role: "admin", writes: true },
  "operator.deleteCaller": { role: "admin", writes: true },
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;
