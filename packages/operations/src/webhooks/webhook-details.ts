import type { TaskRecord, WebhookRecord } from "@longhaul/store";
import { z } from "zod";
import { isoTime } from "../iso-time.ts";

const time = z.iso.datetime();

/** What an operator sees of a push config. It has no credentials. */
export const webhookDetailsSchema = z.object({
  taskId: z.string(),
  configId: z.string(),
  destination: z.string().describe("The URL's origin. Its path and query may be secret."),
  protocolVersion: z.enum(["1.0", "0.3"]),
  delivered: z.int().describe("Requests that the receiver has taken."),
  lastDeliveredAt: time.optional(),
  pending: z.int().describe("Events that are still to be sent."),
  retrying: z
    .object({ eventId: z.int(), attempts: z.int(), nextAttemptAt: time, error: z.string() })
    .optional()
    .describe("The next event has failed, and will be tried again."),
  failed: z
    .object({ firstEventId: z.int(), count: z.int(), at: time, error: z.string() })
    .optional()
    .describe("Events that were given up on. The time and the error are those of the latest."),
});
export type WebhookDetails = z.output<typeof webhookDetailsSchema>;

export function viewWebhook({ lastEventId }: TaskRecord, { taskId, webhook, progress }: WebhookRecord): WebhookDetails {
  const { cursor, delivered, lastDeliveredAt, retry, failed } = progress;
  return {
    taskId,
    configId: webhook.id,
    destination: new URL(webhook.url).origin,
    protocolVersion: webhook.protocolVersion,
    delivered,
    lastDeliveredAt: isoTime(lastDeliveredAt),
    pending: Math.max(0, lastEventId - cursor),
    retrying: retry && {
      eventId: cursor + 1,
      attempts: retry.attempts,
      nextAttemptAt: isoTime(retry.at),
      error: retry.error,
    },
    failed: failed && { ...failed, at: isoTime(failed.at) },
  };
}
