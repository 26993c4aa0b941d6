/** Each operation's JSON-RPC method in A2A 0.3. */
export const V03_METHODS = {
  sendMessage: "message/send",
  sendStreamingMessage: "message/stream",
  getTask: "tasks/get",
  cancelTask: "tasks/cancel",
  subscribeToTask: "tasks/resubscribe",
  createTaskPushNotificationConfig: "tasks/pushNotificationConfig/set",
  getTaskPushNotificationConfig: "tasks/pushNotificationConfig/get",
  listTaskPushNotificationConfigs: "tasks/pushNotificationConfig/list",
  deleteTaskPushNotificationConfig: "tasks/pushNotificationConfig/delete",
  getExtendedAgentCard: "agent/getAuthenticatedExtendedCard",
};
