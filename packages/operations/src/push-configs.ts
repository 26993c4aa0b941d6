import { A2AError } from "@longhaul/protocol";

function refuse(..._request: unknown[]): Promise<never> {
  return Promise.reject(new A2AError("PUSH_NOTIFICATION_NOT_SUPPORTED", "This server sends no push notifications."));
}

export const createPushConfig = refuse;
export const getPushConfig = refuse;
export const listPushConfigs = refuse;
export const deletePushConfig = refuse;
