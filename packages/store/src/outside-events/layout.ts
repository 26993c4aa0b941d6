import { digest, type OutsideEvent, topicOf } from "@longhaul/task";

// A tenant's outside events are a hash by position, and one sorted set that indexes them. All of its scores are 0, so
// its members sort as text. Those that start alike make a list, and each ends in a position. Users' text is in them only
// as digests.

/** An event without its position, as it is stored. */
export interface StoredEvent extends Omit<OutsideEvent, "position"> {
  tenant: string;
  /** The subject of whoever sent it, or of the owner of the task that emitted it. */
  sender: string;
  emittedBy?: string;
  /** How many calls and events lie between it and a request. */
  depth?: number;
}

export interface KeptEvent extends StoredEvent, OutsideEvent {}

/** Who could not use an event, and why. */
export interface Misfit {
  /** Absent if a deploy has removed the listener. */
  agent?: string;
  skill?: string;
  /** With `wait`, for a task that waited. Otherwise the skill listens for the event. */
  taskId?: string;
  wait?: string;
  problem: string;
}

/**
 * What has become of an event, or has yet to. Neither `of` nor `detail` holds a colon.
 *
 * | Kind      | Of                   | Says                                                                    |
 * | --------- | -------------------- | ----------------------------------------------------------------------- |
 * | `pending` | The event's key      | It has yet to be dispatched                                             |
 * | `read`    | A topic and a reader | The reader has taken it or passed it over                               |
 * | `woke`    | A task               | It closed a wait                                                        |
 * | `started` | A task               | It is that task's input, or a part of it                                |
 * | `misfit`  | Nothing              | Someone could not use it. `detail` names the {@link Misfit} in the hash |
 * | `held`    | A burst              | It waits for a debounce or a batch                                      |
 * | `sealed`  | A burst              | It goes to the burst's next task, which `detail` names                  |
 */
export interface Mark {
  kind: (typeof MARK_KINDS)[number];
  of: string;
  detail?: string;
}

export const MARK_KINDS = ["pending", "read", "woke", "started", "misfit", "held", "sealed"] as const;

/** A position, or what `add-event.lua` replaces with one. */
type Place = number | "@";

export const LISTS = {
  all: "all",
  ofType: (type: string): string => `type:${digest(type)}`,
  ofKey: (key: string): string => `key:${digest(key)}`,
  ofTopic: (topic: string): string => `topic:${topic}`,
  ofId: ({ type, key, source, id }: StoredEvent): string => `id:${digest(type, key, source, id)}`,
  ofSender: (subject: string): string => `sender:${digest(subject)}`,
  ofEmitter: (taskId: string): string => `emitter:${taskId}`,
  /** The events that have such a mark. The marks `woke` and `started` have no list. */
  marked: ({ kind, of }: Mark): string => `${kind}:${of}`,
};

export function fieldOf(position: Place): string {
  return position === "@" ? position : String(Math.max(0, position)).padStart(16, "0");
}

export function misfitField(position: number, { detail }: Mark): string {
  return `${fieldOf(position)}:${detail}`;
}

export function memberOf(list: string, position: Place): string {
  return `${list}:${fieldOf(position)}`;
}

export function positionOf(member: string): number {
  return Number(member.slice(-16));
}

/** The members that an event has for as long as it is kept. */
export function membersOfEvent(event: StoredEvent, position: Place): string[] {
  const { tenant, type, key, sender, emittedBy } = event;
  const lists = [
    LISTS.all,
    LISTS.ofId(event),
    LISTS.ofType(type),
    LISTS.ofTopic(topicOf(tenant, event)),
    LISTS.ofSender(sender),
  ];
  if (key !== undefined) lists.push(LISTS.ofKey(key));
  if (emittedBy !== undefined) lists.push(LISTS.ofEmitter(emittedBy));
  return lists.map((list) => memberOf(list, position));
}

/** What the members of an event's marks start with, or of those of one kind. */
export function marksOf(position: Place, kind?: Mark["kind"]): string {
  return `mark:${fieldOf(position)}${kind ? `:${kind}` : ""}`;
}

export function memberOfMark(position: Place, { kind, of, detail = "" }: Mark): string {
  return `${marksOf(position, kind)}:${of}:${detail}`;
}

export function membersOfMark(position: Place, mark: Mark): string[] {
  const isListed = mark.kind !== "woke" && mark.kind !== "started";
  return [memberOfMark(position, mark), ...(isListed ? [memberOf(LISTS.marked(mark), position)] : [])];
}

export function readMark(member: string): Mark[] {
  const [, , name, of = "", detail] = member.split(":");
  return MARK_KINDS.filter((kind) => kind === name).map((kind) => ({ kind, of, detail: detail || undefined }));
}

/** The events of one key are dispatched in order. So are those of one type that have no key. */
export function pendingMark({ type, key }: StoredEvent): Mark {
  return { kind: "pending", of: key === undefined ? digest(type, undefined) : digest(key) };
}

export const ANY_MISFIT: Mark = { kind: "misfit", of: "" };

export function misfitMark({ agent, skill, taskId }: Omit<Misfit, "problem">): Mark {
  return { ...ANY_MISFIT, detail: taskId ?? digest(agent, skill) };
}

/** The entry of the agenda that handles the events with this mark, if any does. `scope` stands for the tenant. */
export function dueEntryOf(scope: string, { kind, of }: Mark): string | undefined {
  if (kind === "pending") return `dispatch:${scope}:${of}`;
  return kind === "held" || kind === "sealed" ? `burst:${scope}:${of}` : undefined;
}

export function expiryEntry(scope: string): string {
  return `event-expiry:${scope}`;
}
