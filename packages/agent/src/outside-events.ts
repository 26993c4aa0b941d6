import { eventTypeSchema, type Json, type ListenerManifest } from "@longhaul/protocol";
import { z } from "zod";
import { type Duration, durationSchema } from "./duration.ts";
import { toJsonSchema } from "./json-schema.ts";

const MAX_BATCH_SIZE = 1000;

export interface EventWaitOptions {
  type: string;
  /** Without it, the wait takes only events that have no key. A number counts as its digits. */
  key?: string | number;
  /** After this long the wait throws a `WaitTimeoutError`. With 0, it takes only an event that has come already. */
  timeout?: Duration;
  /** Also take the events of this long before the task began. A listener's task begins at the event that started it. */
  lookBack?: Duration;
}

export interface ReceivedEvent<Data = Json> {
  id: string;
  type: string;
  key?: string;
  /** A CloudEvent's. */
  source?: string;
  /** What the wait's schema made of it. */
  data: Data;
  /** When Longhaul stored it. */
  time: Date;
}

/**
 * The outside events that start a skill. Each task has the label `event`, and finds the event's `id`, `type`, `key` and
 * `time` in `ctx.metadata.event`. A batch's task has a list of those in `ctx.metadata.events`.
 *
 * If a deploy removes a debounce or a batch, the events that it held start a task each.
 */
export interface EventTriggerOptions {
  /** Their type. */
  event: string;
  /** One task for each key, with its latest event, once none has come for `quiet` or the first is `atMost` old. */
  debounce?: { quiet: Duration; atMost?: Duration };
  /** One task for a list of events, once there are `size` or the first is `within` old. By default, keys are mixed. */
  batch?: { size: number; within: Duration; perKey?: boolean };
}

export const listenerSchema: z.ZodType<ListenerManifest> = z
  .strictObject({
    event: eventTypeSchema,
    debounce: z
      .strictObject({ quiet: durationSchema, atMost: durationSchema.optional() })
      .transform(({ quiet, atMost }) => ({ quietMs: quiet, atMostMs: atMost }))
      .optional(),
    batch: z
      .strictObject({
        size: z.int().min(1).max(MAX_BATCH_SIZE),
        within: durationSchema,
        perKey: z.boolean().optional(),
      })
      .transform(({ within, ...batch }) => ({ ...batch, withinMs: within }))
      .optional(),
  })
  .refine(({ debounce, batch }) => !(debounce && batch), "give debounce or batch, not both");

/** With the schema of one event in place of the list's, no event would ever fit. */
export function batchTakesList({ on, input }: { on?: ListenerManifest; input?: z.ZodType }): boolean {
  return !on?.batch || !input || [toJsonSchema(input, "input").type ?? "array"].flat().includes("array");
}
