import { idSchema, MAX_PAGE_SIZE } from "@longhaul/protocol";
import type { Store, TaskRecord, WebhookRecord } from "@longhaul/store";
import { z } from "zod";
import type { Gate } from "./gate.ts";
import { viewedTenant } from "./insight/scope.ts";
import type { OperatorCall } from "./operator.ts";
import { noteRequestSchema } from "./operator-requests.ts";
import { readPageToken, writePageToken } from "./page-token.ts";
import { configNotFound } from "./push-configs.ts";
import { viewWebhook, webhookDetailsSchema } from "./webhook-details.ts";
import { webhookKey } from "./webhook-of.ts";

export const failedDeliveriesQuerySchema = z.object({
  tenant: idSchema.optional().describe("Default: every tenant that you may view."),
  pageSize: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(50),
  pageToken: z.string().optional(),
});
export type FailedDeliveriesQuery = z.output<typeof failedDeliveriesQuerySchema>;

export const failedDeliveriesSchema = z.object({
  webhooks: z.array(webhookDetailsSchema.extend({ agent: z.string(), tenant: z.string() })),
  nextPageToken: z.string().describe("Empty on the last page."),
});
export type FailedDeliveries = z.output<typeof failedDeliveriesSchema>;

export const resendRequestSchema = noteRequestSchema.extend({
  configId: idSchema.optional().describe("Default: each of the task's configs."),
});
export type ResendRequest = z.output<typeof resendRequestSchema>;

export const resentSchema = z.object({
  resent: z.array(z.string()).describe("The ids of the configs that had failed deliveries."),
});
export type Resent = z.output<typeof resentSchema>;

const placeSchema = z.object({ at: z.int(), taskId: z.string(), key: z.string() });

/** What an operator can do about webhooks. */
export class Deliveries {
  readonly #store: Store;
  readonly #gate: Gate;

  constructor(store: Store, gate: Gate) {
    this.#store = store;
    this.#gate = gate;
  }

  /** The webhooks with events that were given up on, the latest failure first. */
  listFailed({ caller }: OperatorCall, query: FailedDeliveriesQuery): Promise<FailedDeliveries> {
    const { tasks, webhooks } = this.#store;
    const { pageSize, pageToken } = query;
    return this.#gate.pass({ operation: "operator.listFailedWebhooks", caller }, async () => {
      const tenant = viewedTenant(caller, query.tenant);
      const after = pageToken ? readPageToken(pageToken, placeSchema) : undefined;
      const places = await webhooks.failed(tenant, pageSize + 1, after);
      const rows = places.slice(0, pageSize).map(async (place) => {
        const [webhook, task] = await Promise.all([webhooks.read(place), tasks.read(place.taskId)]);
        if (!task || !webhook?.progress.failed) return [];
        return { ...viewWebhook(task, webhook), agent: task.head.agent, tenant: task.head.owner.tenant };
      });
      const last = places.length > pageSize ? places[pageSize - 1] : undefined;
      return { webhooks: (await Promise.all(rows)).flat(), nextPageToken: last ? writePageToken(last) : "" };
    });
  }

  /** Sends a task's events again from the first that failed, so that the receiver gets them in order. */
  resend({ caller }: OperatorCall, taskId: string, { configId, note }: ResendRequest): Promise<Resent> {
    const store = this.#store;
    return this.#gate.passToTask({ operation: "operator.resendWebhooks", caller, taskId }, async (task) => {
      if (configId !== undefined && !task.head.webhooks?.includes(webhookKey(configId))) {
        throw configNotFound(taskId, configId);
      }
      const failed = (await store.webhooks.of(task.head)).filter(
        ({ webhook, progress }) => progress.failed && (configId ?? webhook.id) === webhook.id,
      );
      const resent = failed.map(({ webhook }) => webhook.id);
      const cause = { actor: { type: "operator", id: caller.subject }, operation: "resend", note } as const;
      await store.update(task, cause, (change) => {
        for (const id of resent) change.tellOperators({ type: "webhook-resent", configId: id });
      });
      // Only now, so that nothing is sent again without a record of who asked for it.
      for (const record of failed) await this.#rewind(task, record);
      return { resent };
    });
  }

  /** A worker may record progress at the same moment, so it can take several tries. */
  async #rewind({ head }: TaskRecord, seen: WebhookRecord): Promise<void> {
    const { webhooks } = this.#store;
    for (let record: WebhookRecord | undefined = seen; record?.progress.failed; record = await webhooks.read(seen)) {
      const { delivered, lastDeliveredAt, failed } = record.progress;
      if (await webhooks.save(head, record, { cursor: failed.firstEventId - 1, delivered, lastDeliveredAt })) return;
    }
  }
}
