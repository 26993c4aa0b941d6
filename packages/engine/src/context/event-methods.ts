import {
  type Context,
  durationSchema,
  type EventWaitOptions,
  type ReceivedEvent,
  timeLeftSchema,
  toJsonSchema,
  WaitTimeoutError,
  zodSchema,
} from "@longhaul/agent";
import { messageOf } from "@longhaul/infra";
import {
  type CheckedEvent,
  eventKeySchema,
  eventTypeSchema,
  type Json,
  MAX_EVENT_DATA_BYTES,
  sentEventSchema,
  toJsonValue,
} from "@longhaul/protocol";
import { MAX_CALL_DEPTH, refuseEvent, returnEvent, timeOfPosition, topicOf } from "@longhaul/task";
import { z } from "zod";
import { checked, Fault, quote } from "../fault.ts";
import type { Frame } from "../frame.ts";
import { parseOnce } from "../parsing.ts";
import type { Replay } from "../replay.ts";
import { changedKind } from "../waits.ts";

const optionsSchema = z.strictObject({
  type: eventTypeSchema,
  key: eventKeySchema.optional(),
  timeout: timeLeftSchema.optional(),
  lookBack: durationSchema.optional(),
  schema: zodSchema.optional(),
});

export function eventMethods(replay: Replay): Pick<Context, "waitForEvent" | "emit"> {
  function waitForEvent<Data>(
    name: string,
    options: EventWaitOptions & { schema: z.ZodType<Data> },
  ): Promise<ReceivedEvent<Data>>;
  function waitForEvent(name: string, options: EventWaitOptions): Promise<ReceivedEvent>;
  function waitForEvent(name: string, options: EventWaitOptions): Promise<ReceivedEvent<unknown>> {
    return replay.guard((frame) => nextEvent(replay, frame, replay.names.take(frame, "wait", name), options));
  }

  return {
    waitForEvent,

    emit: (shortName, given) =>
      replay.guard((frame) => {
        const name = replay.names.take(frame, "step", shortName);
        const event = checkedEvent(replay, name, given);
        return replay.steps.step<void>(frame, {
          name,
          retry: replay.agent.manifest.retry,
          // The id makes an attempt that is repeated after a crash change nothing.
          code: ({ idempotencyKey, signal }) => replay.host.emit({ ...event, id: event.id ?? idempotencyKey }, signal),
        });
      }),
  };
}

/** Workers skip the events that do not fit the JSON Schema. If the zod schema refuses one, the wait opens again. */
async function nextEvent(
  replay: Replay,
  frame: Frame,
  firstName: string,
  given: unknown,
): Promise<ReceivedEvent<unknown>> {
  const { type, key, timeout, lookBack, schema } = checked(
    optionsSchema,
    given,
    `An option of the wait ${quote(firstName)}`,
  );
  const topic = topicOf(replay.head.owner.tenant, { type, key });
  const request = {
    kind: "event",
    event: { type, key, topic, lookBackMs: lookBack },
    schema: schema && toJsonSchema(schema, "input"),
  } as const;

  for (let round = 1, timeoutMs = timeout; ; round++) {
    const name = round === 1 ? firstName : `${firstName}#${round}`;
    const keep = returnIfUnwanted(replay, frame, name);
    try {
      const outcome = await replay.waits.wait(frame.lifetime, { ...request, name, timeoutMs });
      if (outcome.type === "expired") throw new WaitTimeoutError(name);
      if (outcome.type !== "event") throw changedKind(name);
      const { position, ...event } = outcome.event;
      const isNew = !replay.journal.parsed.has(name);
      const reading = schema && (await parseOnce(replay, { name, source: { value: event.data }, schema }));
      const time = new Date(timeOfPosition(position));
      if (!reading || reading.ok) return { ...event, data: reading ? reading.value : event.data, time };
      if (isNew) replay.outbox.push((change) => refuseEvent(change, { topic, position }, name, reading.problem));
      timeoutMs = outcome.leftMs;
    } finally {
      keep();
    }
  }
}

/**
 * A branch can lose its race, or the task restart, after an event has closed a wait and before the executor gets it. That
 * event is then left for the task's next wait. Returns the function to call once the executor has the event.
 */
function returnIfUnwanted(replay: Replay, { lifetime }: Frame, name: string): () => void {
  const { head, journal, outbox, top } = replay;
  // A race that is recorded returned its losers' events in the same commit.
  if (lifetime.isLost) return () => {};
  return lifetime.onEnd(() => {
    if (top.lifetime.ended && replay.outcome?.type !== "restart") return;
    outbox.push((change) => {
      const result = journal.find(name);
      if (result?.type !== "wait" || result.outcome.type !== "event") return;
      const { event } = result.outcome;
      returnEvent(change, { topic: topicOf(head.owner.tenant, event), position: event.position });
    });
  });
}

function checkedEvent({ head }: Replay, name: string, given: unknown): CheckedEvent {
  const what = `The event that ${quote(name)} emits`;
  const event = checked(sentEventSchema, given, what);
  let data: Json;
  try {
    data = toJsonValue(event.data);
  } catch (error) {
    throw new Fault("unstorable_value", `${what} has data that is not JSON: ${messageOf(error)}.`);
  }
  if (Buffer.byteLength(JSON.stringify(data)) > MAX_EVENT_DATA_BYTES) {
    throw new Fault(
      "limit_exceeded",
      `${what} has over ${MAX_EVENT_DATA_BYTES / 1024} KiB of data. Send an id or a link in its place.`,
    );
  }
  if ((head.depth ?? 0) >= MAX_CALL_DEPTH) {
    throw new Fault(
      "limit_exceeded",
      `${what} would be more than ${MAX_CALL_DEPTH} events and calls deep. Look for skills that start each other in a circle.`,
    );
  }
  return { ...event, data };
}
