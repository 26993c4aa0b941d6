import { idSchema } from "@longhaul/protocol";
import { type Store, type TaskRecord, unlessUnreadable, type WebhookRecord } from "@longhaul/store";
import { z } from "zod";
import { operatorOperation, taskOperation } from "../operation.ts";
import { byOperator } from "../operators/operator.ts";
import { noteRequestSchema } from "../operators/operator-requests.ts";
import { viewedTenant } from "../operators/queries/scope.ts";
import { pageFields, readPageToken, writePageToken } from "../tasks/page-token.ts";
import { configNotFound } from "./push-configs.ts";
import { viewWebhook, webhookDetailsSchema } from "./webhook-details.ts";
import { webhookKey } from "./webhook-of.ts";

const failedDeliveriesQuerySchema = z.object({
  tenant: idSchema.optional().describe("Default: every tenant that you may view."),
  ...pageFields,
});

const failedDeliveriesSchema = z.object({
  webhooks: z.array(webhookDetailsSchema.extend({ agent: z.string(), tenant: z.string() })),
  nextPageToken: z.string().describe("Empty on the last page."),
});

const resendRequestSchema = noteRequestSchema.extend({
  taskId: idSchema,
  configId: idSchema.optional().describe("Default: each of the task's configs."),
});

const resentSchema = z.object({
  resent: z.array(z.string()).describe("The ids of the configs that had failed deliveries."),
});

const placeSchema = z.object({ at: z.int(), taskId: z.string(), key: z.string() });

/** What an operator can do about webhooks. */
export const DELIVERY_OPERATIONS = {
  "operator.listFailedWebhooks": operatorOperation({
    method: "GET",
    path: "/admin/webhooks/failed",
    summary: "List the webhooks with deliveries that were given up on",
    permission: { role: "viewer" },
    input: failedDeliveriesQuerySchema,
    output: failedDeliveriesSchema,
    async handle({ store: { tasks, webhooks } }, { caller }, query): Promise<z.output<typeof failedDeliveriesSchema>> {
      const { pageSize, pageToken } = query;
      const tenant = viewedTenant(caller, query.tenant);
      const after = pageToken ? readPageToken(pageToken, placeSchema) : undefined;
      const places = await webhooks.failed(tenant, pageSize + 1, after);
      const rows = places.slice(0, pageSize).map(async (place) => {
        const [webhook, task] =
          (await Promise.all([webhooks.read(place), tasks.get(place.taskId)]).catch(unlessUnreadable)) ?? [];
        if (!task || !webhook?.progress.failed) return [];
        return { ...viewWebhook(task, webhook), agent: task.head.agent, tenant: task.head.owner.tenant };
      });
      const last = places.length > pageSize ? places[pageSize - 1] : undefined;
      return { webhooks: (await Promise.all(rows)).flat(), nextPageToken: last ? writePageToken(last) : "" };
    },
  }),
  "operator.resendWebhooks": taskOperation({
    method: "POST",
    path: "/admin/tasks/:taskId/webhooks/resend",
    summary: "Send a task's failed deliveries again",
    description: "Each webhook gets the first event that failed and all after it, in order and with the same ids.",
    permission: { role: "operator" },
    input: resendRequestSchema,
    output: resentSchema,
    async handle({ store }, context, { taskId, configId, note }, task): Promise<z.output<typeof resentSchema>> {
      if (configId !== undefined && !task.head.webhooks?.includes(webhookKey(configId))) {
        throw configNotFound(taskId, configId);
      }
      const failed = (await store.webhooks.of(task.head)).filter(
        ({ webhook, progress }) => progress.failed && (configId ?? webhook.id) === webhook.id,
      );
      const resent = failed.map(({ webhook }) => webhook.id);
      await store.tasks.update(task, byOperator(context, "resend", note), (change) => {
        for (const id of resent) change.tellOperators({ type: "webhook-resent", configId: id });
      });
      // Only now, so that nothing is sent again without a record of who asked for it.
      for (const record of failed) await rewind(store, task, record);
      return { resent };
    },
  }),
};

/** A worker may record progress at the same moment, so it can take several tries. */
async function rewind({ webhooks }: Store, { head }: TaskRecord, seen: WebhookRecord): Promise<void> {
  for (let record: WebhookRecord | undefined = seen; record?.progress.failed; record = await webhooks.read(seen)) {
    const { delivered, lastDeliveredAt, failed } = record.progress;
    if (await webhooks.save(head, record, { cursor: failed.firstEventId - 1, delivered, lastDeliveredAt })) return;
  }
}
