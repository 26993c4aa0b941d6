import { A2AError, type ProtocolVersion, type TaskPushNotificationConfig } from "@longhaul/protocol";
import type { Change } from "./change.ts";

const MAX_WEBHOOKS = 50;

/** A push config as it is stored. It holds credentials, so it is kept out of the head, the log and the timeline. */
export interface Webhook extends Pick<TaskPushNotificationConfig, "url" | "token" | "authentication"> {
  id: string;
  /** The version in which it was set, which is the one that its receiver reads. */
  protocolVersion: ProtocolVersion;
}

export interface WebhookSetting {
  /** Stands for the config's id, which is a caller's text. */
  key: string;
  webhook: Webhook;
  /** It gets the events after this one. One that replaces another goes on where that one was. */
  after: number;
}

/** This changes the head, so no writer that has not seen the webhook can add an event. */
export function setWebhook(change: Change, setting: WebhookSetting): void {
  const others = (change.head.webhooks ?? []).filter((key) => key !== setting.key);
  if (others.length >= MAX_WEBHOOKS) {
    throw new A2AError(
      "INVALID_PARAMS",
      `Task ${change.head.id} has ${MAX_WEBHOOKS} push notification configs, which is the limit. Delete one first.`,
    );
  }
  change.set({ webhooks: [...others, setting.key] });
  change.webhooks.set(setting.key, setting);
}

export function removeWebhook(change: Change, key: string): void {
  if (!change.head.webhooks?.includes(key)) return;
  const others = change.head.webhooks.filter((other) => other !== key);
  change.set({ webhooks: others.length > 0 ? others : undefined });
  change.webhooks.set(key, undefined);
}
