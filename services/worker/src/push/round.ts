import { isDeepStrictEqual } from "node:util";
import type { Logger } from "@longhaul/platform";
import type { Store, TaskRecord, WebhookRecord } from "@longhaul/store";
import { metrics } from "@longhaul/telemetry";
import type { Destination } from "./destination.ts";
import { isMinor, noticeOf } from "./notices.ts";
import { afterAttempt } from "./progress.ts";
import type { Sender } from "./sender.ts";

/** After this many, the webhook goes to the back of the line. */
const MOST_ATTEMPTS = 100;
/** A whole Task for every chunk would cost the square of the output's size. */
const BETWEEN_MINOR_TASKS_MS = 1000;

export interface Round {
  store: Store;
  sender: Sender;
  destination: Destination;
  retryForMs: number;
  log: Logger;
  task: TaskRecord;
  /** Aborts the request in flight. */
  signal: AbortSignal;
}

/**
 * Delivers a webhook's next events, one after the other, and records each. It needs the webhook's lease. Gives the
 * time of the next try, or undefined if that is as soon as there is an event.
 */
export async function deliverRound(round: Round, first: WebhookRecord): Promise<number | undefined> {
  const { store, sender, destination, retryForMs, log, task, signal } = round;
  const { webhooks, clock } = store;
  const { webhook, progress: start } = first;
  const { entries } = await webhooks.pending(first);
  // Events that are newer than the task's record are left for the next round.
  const page = entries.slice(0, Math.max(0, task.lastEventId - start.cursor));
  const pageEnd = start.cursor + page.length;
  const isWhole = webhook.protocolVersion === "0.3";
  const due = page
    .map((event, index) => ({ event, eventId: start.cursor + index + 1 }))
    .filter(({ event, eventId }) => !isWhole || !isMinor(event) || eventId === task.lastEventId);
  if (due.length === 0 && page.length > 0) await webhooks.save(task.head, first, { ...start, cursor: pageEnd });

  let record = first;
  for (const next of due.slice(0, MOST_ATTEMPTS)) {
    const { event, eventId } = next;
    const setback = await destination.attempt(async () =>
      sender.send(record, await noticeOf(store, task, webhook, next), signal),
    );
    const attempt = { eventId, isLast: eventId === task.lastEventId, setback, now: clock.now() };
    const progress = afterAttempt(record.progress, attempt, retryForMs);
    metrics.webhooks.inc({ outcome: progress.retry ? "retrying" : setback ? "given_up" : "delivered" });
    if (!(await webhooks.save(task.head, record, progress))) return undefined;

    if (progress.retry) {
      const { attempts, error, at } = progress.retry;
      log[attempts === 1 ? "info" : "debug"]({ eventId, attempts, error }, "A webhook failed, and will be tried again");
      return at;
    }
    if (setback)
      log[record.progress.failed ? "debug" : "warn"]({ eventId, error: setback.error }, "Gave up on a webhook");
    if (isWhole && isMinor(event)) return clock.now() + BETWEEN_MINOR_TASKS_MS;

    // The caller may have replaced the config in the meantime.
    const current = await webhooks.read(record);
    if (!isDeepStrictEqual(current?.webhook, webhook)) return undefined;
    record = { ...record, progress };
  }
  return undefined;
}
