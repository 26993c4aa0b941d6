import type { Head, LogEvent } from "@longhaul/lifecycle";
import { reach } from "../connection.ts";
import type { Lists, Page } from "../lists.ts";
import {
  entryOf,
  LEASE_MS,
  PAST_ANY_LEASE_MS,
  type Progress,
  progressField,
  refOf,
  type WebhookRecord,
  type WebhookRef,
} from "./layout.ts";
import { WebhookLease, type WebhookParts } from "./lease.ts";

/** A place in the list of webhooks with failed deliveries. */
export interface FailedWebhook extends WebhookRef {
  at: number;
}

/**
 * Webhooks and their progress. Configs are written by commits. Due webhooks have a set of their own, so that however
 * many are overdue, no timer or run waits behind them.
 */
export class Webhooks {
  readonly #parts: WebhookParts;
  readonly #lists: Lists;

  constructor(parts: WebhookParts, lists: Lists) {
    this.#lists = lists;
    this.#parts = parts;
  }

  async read({ taskId, key }: WebhookRef): Promise<WebhookRecord | undefined> {
    const { redis, keys } = this.#parts;
    const [webhook, progress] = await reach(redis.hmget(keys.task(taskId, "webhooks"), key, progressField(key)));
    if (!webhook || !progress) return undefined;
    return { taskId, key, webhook: JSON.parse(webhook), progress: JSON.parse(progress) };
  }

  /** A task's webhooks, by their ids. */
  async of({ id: taskId, webhooks = [] }: Head): Promise<WebhookRecord[]> {
    const records = await Promise.all(webhooks.map((key) => this.read({ taskId, key })));
    return records.filter((record) => record !== undefined).sort((a, b) => (a.webhook.id < b.webhook.id ? -1 : 1));
  }

  /** The next events that a webhook has yet to get. */
  pending({ taskId, progress }: WebhookRecord): Promise<Page<LogEvent>> {
    return this.#lists.page(taskId, "log", progress.cursor);
  }

  /** Takes webhooks that are due. Each lease must be released. If its taker dies, it comes due again within seconds. */
  async take(partition: number, most: number): Promise<WebhookLease[]> {
    const { redis, keys, clock } = this.#parts;
    const [at, ...entries] = await reach(redis.takeDue(keys.webhooksDue(partition), clock.skipped, LEASE_MS, most));
    return entries.map((entry) => new WebhookLease(this.#parts, refOf(entry), at));
  }

  /** Replaces a webhook's progress, and leaves it due. False if it has changed or gone since `seen` was read. */
  async save({ owner }: Head, seen: WebhookRecord, progress: Progress): Promise<boolean> {
    const { redis, keys, clock } = this.#parts;
    const partition = keys.partitionOf(seen.taskId);
    const failed = [keys.failedWebhooks(partition), keys.failedWebhooks(partition, owner.tenant)];
    const change = [JSON.stringify(seen.progress), JSON.stringify(progress)];
    const saved = redis.saveWebhook(
      [keys.task(seen.taskId, "webhooks"), keys.webhooksDue(partition), ...failed],
      [entryOf(seen), progressField(seen.key), ...change, clock.now(), PAST_ANY_LEASE_MS],
    );
    return (await reach(saved)) === 1;
  }

  /** Webhooks with failed deliveries, the latest failure first. With no tenant, those of all. */
  async failed(tenant: string | undefined, most: number, after?: FailedWebhook): Promise<FailedWebhook[]> {
    const { redis, keys } = this.#parts;
    const pages = keys.partitions.map(async (partition) => {
      const set = keys.failedWebhooks(partition, tenant);
      const ties = after ? await reach(redis.zcount(set, after.at, after.at)) : 0;
      const rows = await reach(
        redis.zrevrangebyscore(set, after?.at ?? "+inf", 0, "WITHSCORES", "LIMIT", 0, most + ties),
      );
      return rows.flatMap((entry, index) => (index % 2 === 0 ? { ...refOf(entry), at: Number(rows[index + 1]) } : []));
    });
    const found = (await Promise.all(pages)).flat().filter((place) => !after || latestFirst(after, place) < 0);
    return found.sort(latestFirst).slice(0, most);
  }
}

function latestFirst(a: FailedWebhook, b: FailedWebhook): number {
  return b.at - a.at || Buffer.compare(Buffer.from(entryOf(b)), Buffer.from(entryOf(a)));
}
