import { setTimeout as delay } from "node:timers/promises";
import type { Message, StreamResponse } from "@longhaul/protocol";
import type { Store, TaskRecord } from "@longhaul/store";
import { isTerminal, restartsOf, viewEvent } from "@longhaul/task";
import type { Reader } from "../../request-context.ts";
import type { Runtime } from "../../runtime.ts";
import { taskNotFound } from "../../tasks/own-task.ts";
import { endedEarly, watchRequest } from "../../tasks/watch-request.ts";
import {
  readStanding,
  readTaskDetails,
  type Standing,
  type TaskDetails,
  viewDecision,
  viewStep,
  viewTimelineEntry,
} from "../task-details.ts";

/** Only commits with events are announced, so the stream polls for the rest. */
const POLL_EVERY_MS = 500;
/** What happens within this time goes out as one frame. */
const GATHER_MS = 40;
const MAX_EVENTS_PER_FRAME = 1000;

/** What has changed since the frame before. `standing` replaces those fields of the details, and the lists add to them. */
export interface TaskUpdate extends Pick<TaskDetails, "steps" | "decisions" | "timeline"> {
  standing: Standing;
  messages: Message[];
  /** As the task's caller gets them. */
  events: StreamResponse[];
}

export type TaskFrame = { details: TaskDetails } | { update: TaskUpdate };

/** `id` is the number of the task's last event so far. */
export type TaskFrames = AsyncIterable<{ id: number; frame: TaskFrame }[]>;

/** The task's details, then each change, until it has ended and its webhooks have nothing left to send. */
export async function watchTask(runtime: Runtime, context: Reader, record: TaskRecord): Promise<TaskFrames> {
  // Read now, so that an outage is a plain error.
  return frames(runtime, context, record, [await readTaskDetails(runtime.store, record, context.rootUrl)]);
}

async function* frames(runtime: Runtime, context: Reader, record: TaskRecord, first: TaskDetails[]): TaskFrames {
  const { store } = runtime;
  const { id } = record.head;
  const follower = new Follower(store, record, first[0] ?? { timeline: [] });
  const endsAtOnce = first.every(isOver);
  // Taken out of the array, so that an idle stream does not keep the details in memory.
  yield first.splice(0).map((details) => ({ id: record.lastEventId, frame: { details } }));
  if (endsAtOnce) return;

  const watch = watchRequest(runtime, context);
  let wake = new AbortController();
  const stopListening = store.tasks.onEvents(id, () => wake.abort());
  try {
    while (!watch.signal.aborted) {
      wake = new AbortController();
      const update = await follower.next();
      if (update)
        yield [{ id: follower.lastEventId, frame: await store.files.links.insert(id, { update }, context.rootUrl) }];
      if (follower.isBehind) continue;
      if (update && isOver(update.standing)) return;
      await delay(POLL_EVERY_MS - GATHER_MS, undefined, { signal: wake.signal }).catch(() => {});
      await delay(GATHER_MS);
    }
  } finally {
    stopListening();
    watch.stop();
  }
  if (!context.signal.aborted) throw endedEarly(watch, id, "Open the stream again");
}

function isOver({ state, webhooks }: Standing): boolean {
  return isTerminal(state) && webhooks.every(({ pending }) => pending === 0);
}

/** Remembers how far along each of a task's lists the reader is. */
class Follower {
  lastEventId: number;
  isBehind = false;
  readonly #store: Store;
  #seen: TaskRecord;
  #timelineLength: number;
  /** The last entry of the timeline that the reader has, as JSON. */
  #lastEntry: string | undefined;
  #standing = "";

  constructor(
    store: Store,
    seen: TaskRecord,
    { timeline, earlierEntries = 0 }: Pick<TaskDetails, "timeline" | "earlierEntries">,
  ) {
    this.lastEventId = seen.lastEventId;
    this.#store = store;
    this.#seen = seen;
    this.#timelineLength = earlierEntries + timeline.length;
    this.#lastEntry = JSON.stringify(timeline.at(-1));
  }

  /** Undefined if nothing is new. */
  async next(): Promise<TaskUpdate | undefined> {
    const { tasks } = this.#store;
    const { head, journalLength, historyLength } = this.#seen;
    const record = await tasks.get(head.id);
    if (!record) throw taskNotFound(head.id);
    const upTo = Math.min(record.lastEventId, this.lastEventId + MAX_EVENTS_PER_FRAME);
    // A restart replaces the journal, and takes the start off the timeline.
    const hasRestarted = restartsOf(record.head) !== restartsOf(head);
    if (hasRestarted) this.#timelineLength = 0;
    const [standing, journal, entries, messages, events] = await Promise.all([
      readStanding(this.#store, record),
      tasks.journal(head.id, hasRestarted ? 0 : journalLength, record.journalLength),
      tasks.timeline(head.id, this.#timelineLength),
      tasks.history(head.id, historyLength, record.historyLength),
      tasks.events(head.id, this.lastEventId, upTo),
    ]);
    const views = entries.map(viewTimelineEntry);
    const seen = hasRestarted ? views.findLastIndex((entry) => JSON.stringify(entry) === this.#lastEntry) : -1;
    const timeline = views.slice(seen + 1);
    const text = JSON.stringify(standing);
    const isNews = text !== this.#standing || journal.length + timeline.length + messages.length + events.length > 0;
    this.#seen = record;
    this.#standing = text;
    this.#timelineLength += entries.length;
    if (views.length > 0) this.#lastEntry = JSON.stringify(views.at(-1));
    this.lastEventId = upTo;
    this.isBehind = upTo < record.lastEventId;
    if (!isNews) return undefined;
    return {
      standing,
      steps: journal.flatMap(viewStep),
      decisions: journal.flatMap(viewDecision),
      timeline,
      messages,
      events: events.map((event) => viewEvent(head, event)),
    };
  }
}
