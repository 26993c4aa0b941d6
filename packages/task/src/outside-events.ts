import type { Change } from "./change.ts";
import { digest } from "./digest.ts";
import type { OutsideEvent } from "./entries.ts";
import type { EventPlace, EventReader, EventReading, Head, Wait } from "./head.ts";
import { closeWaits, expireWaits, fireTimers } from "./waits.ts";

/** The most events that {@link returnEvent} keeps unread for a task. Past it, the oldest counts as read. */
const MAX_RETURNED = 1000;
const MAX_PROBLEM_LENGTH = 500;

/** Stands for a tenant's events of one type and key. */
export function topicOf(tenant: string, { type, key }: { type: string; key?: string }): string {
  return digest(tenant, type, key);
}

/** When an event was stored, in milliseconds. */
export function timeOfPosition(position: number): number {
  return Math.floor(position / 1000);
}

export function eventWaits({ waits }: Head): (Wait & Required<Pick<Wait, "event">>)[] {
  return waits.filter((wait): wait is Wait & Required<Pick<Wait, "event">> => wait.event !== undefined);
}

/** Tells a wait from one that had its name before a restart. */
export function keyOfWait({ name, since, event }: Wait): string {
  return `${since} ${event?.topic} ${name}`;
}

/** The name under which the store knows how far the task has read each topic. */
export function readerOf(head: Head): string {
  return head.eventReader?.name ?? head.id;
}

/** A wait takes only the events after this position. */
export function startOfWait(head: Head, wait?: Wait): number {
  return (head.eventReader?.since ?? head.createdAt * 1000) - (wait?.event?.lookBackMs ?? 0) * 1000;
}

/** A rerun goes on reading where the failed task stopped. */
export function inheritedReader(failed: Head): EventReader {
  return { ...failed.eventReader, name: readerOf(failed), since: startOfWait(failed) };
}

/** What the store holds for a task's open waits. */
export interface UnreadEvents {
  /** The waits for which it was searched, by {@link keyOfWait}. */
  waits: Set<string>;
  /** Oldest first. */
  events: OutsideEvent[];
  /** The positions of returned events that are no longer kept. */
  gone: number[];
  /** No other unread event for those waits was stored before this time. */
  completeUntil: number;
  /** There may be later ones, for which one commit has no room. */
  isCut: boolean;
}

/**
 * Gives each event to the oldest wait that it fits, and passes over one that fits none. Timers fire in between, in the
 * order of their times, so an event that came in time beats a timeout however late both are noticed.
 *
 * The store must have recorded the head's readings, since the new ones take their place.
 */
export function receiveEvents(
  change: Change,
  unread: UnreadEvents,
  findProblem: (wait: Wait, event: OutsideEvent) => string | undefined,
): void {
  const expireBefore = (time: number): void =>
    expireWaits(change, (wait) => (wait.expiresAt ?? 0) < time && (!wait.event || unread.waits.has(keyOfWait(wait))));
  const readings: EventReading[] = [];
  for (const event of unread.events) {
    const { position } = event;
    const topic = topicOf(change.head.owner.tenant, event);
    expireBefore(timeOfPosition(position));
    const takers = change.head.waits.filter(
      (wait) =>
        wait.event?.topic === topic && unread.waits.has(keyOfWait(wait)) && position > startOfWait(change.head, wait),
    );
    const [oldest] = takers;
    if (!oldest) continue;
    const taker = takers.find((wait) => findProblem(wait, event) === undefined);
    readings.push({ topic, position, misfit: taker ? undefined : misfitOf(oldest.name, findProblem(oldest, event)) });
    if (!taker) continue;
    const leftMs = taker.expiresAt === undefined ? undefined : Math.max(0, taker.expiresAt - change.now);
    closeWaits(change, [taker], { type: "event", event, leftMs });
  }

  const done = new Set([...unread.gone, ...readings.map(({ position }) => position)]);
  if (done.size > 0) {
    const returned = change.head.eventReader?.returned?.filter(({ position }) => !done.has(position));
    updateReader(change, { readings, returned: returned?.length ? returned : undefined });
  }
  expireBefore(unread.completeUntil + 1);
  fireTimers(change);
}

/** Makes an event unread again. It closed a wait, but the executor had stopped awaiting that. */
export function returnEvent(change: Change, place: EventPlace): void {
  const others = change.head.eventReader?.returned?.filter(({ position }) => position !== place.position) ?? [];
  updateReader(change, { returned: [...others, place].slice(-MAX_RETURNED) });
}

/** For an event that fit the wait's JSON Schema, and that the agent's own schema has then refused. */
export function refuseEvent(change: Change, place: EventPlace, wait: string, problem: string): void {
  const others = change.head.eventReader?.readings?.filter(({ position }) => position !== place.position) ?? [];
  updateReader(change, { readings: [...others, { ...place, misfit: misfitOf(wait, problem) }] });
}

function misfitOf(wait: string, problem = ""): EventReading["misfit"] {
  return { wait, problem: problem.slice(0, MAX_PROBLEM_LENGTH) };
}

function updateReader(change: Change, fields: EventReader): void {
  change.set({ eventReader: { ...change.head.eventReader, ...fields } });
}
