import type { TaskDetails } from "@longhaul/operations";
import type { Tone } from "../ui/state.tsx";

export type Entry = TaskDetails["timeline"][number];

/** One row of a task's timeline. */
export interface Span {
  key: string;
  kind: "queue" | "step" | "wait" | "hold" | "call" | "takeover";
  name: string;
  /** A word or two on how it went. */
  outcome: string;
  tone: Tone;
  start: number;
  /** Undefined while it is open. */
  end?: number;
  /** The timeline's entries about it. */
  entries: Entry[];
  childId?: string;
}

/** A field that only some types of entry have. */
export function textOf(entry: Entry, field: string): string {
  const value = entry[field];
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

const timeOf = ({ at }: Entry): number => Date.parse(at);
const WAITING_FOR: Record<string, string> = { sleep: "sleeping", limit: "in line", call: "called" };

/** Turns a task's steps and timeline into spans, in the order in which they began. */
export function spansOf({ steps, timeline }: Pick<TaskDetails, "steps" | "timeline">): Span[] {
  const spans = new Map<string, Span>();
  const open = (
    kind: Span["kind"],
    id: string,
    start: number,
    fields: Pick<Span, "name" | "outcome" | "tone">,
  ): Span => {
    const key = `${kind} ${id}`;
    const span = spans.get(key) ?? { key, kind, start, entries: [], ...fields };
    spans.set(key, span);
    return Object.assign(span, fields, { start: Math.min(start, span.start), end: undefined });
  };
  const close = (key: string, entry: Entry, fields: Partial<Span>): void => {
    const span = spans.get(key);
    if (span && span.end === undefined) Object.assign(span, fields, { end: timeOf(entry) }).entries.push(entry);
  };

  let holds = 0;
  const calls: string[] = [];
  const callOfWait = new Map<string, string>();
  const awaitedCalls = new Set<Span>();
  for (const entry of timeline) {
    const at = timeOf(entry);
    const [wait, kind, step] = [textOf(entry, "wait"), textOf(entry, "kind"), textOf(entry, "step")];
    switch (entry.type) {
      case "created":
        open("queue", "", at, { name: "In the queue", outcome: "", tone: "neutral" }).entries.push(entry);
        break;
      case "claimed":
        close("queue ", entry, {});
        if (!entry.takenFrom) break;
        open("takeover", textOf(entry, "epoch"), at, { name: "Worker lost", outcome: "taken over", tone: "bad" });
        close(`takeover ${entry.epoch}`, entry, {});
        break;
      case "held":
        open("hold", String(++holds), at, { name: "Paused", outcome: "", tone: "waiting" }).entries.push(entry);
        break;
      case "hold-lifted":
        close(`hold ${holds}`, entry, { outcome: "resumed" });
        break;
      case "called": {
        const name = textOf(entry, "call");
        const span = open("call", name, at, { name, outcome: textOf(entry, "agent"), tone: "active" });
        span.childId = textOf(entry, "taskId") || undefined;
        span.entries.push(entry);
        calls.push(name);
        break;
      }
      case "wait-opened": {
        // A backoff shows as the gap between its step's attempts, and a call's waits as the call.
        const call = kind === "call" ? calls.findLast((name) => wait.startsWith(name)) : undefined;
        const span = spans.get(`call ${call}`);
        if (span) {
          callOfWait.set(wait, span.key);
          awaitedCalls.add(span);
          span.end = undefined;
        } else if (kind !== "backoff") {
          open("wait", wait, at, { name: wait, outcome: WAITING_FOR[kind] ?? kind, tone: "waiting" }).entries.push(
            entry,
          );
        }
        break;
      }
      case "wait-closed": {
        const isTimer = ["sleeping", "in line"].includes(spans.get(`wait ${wait}`)?.outcome ?? "");
        close(
          `wait ${wait}`,
          entry,
          isTimer ? { outcome: "", tone: "neutral" } : { outcome: textOf(entry, "outcome") },
        );
        close(callOfWait.get(wait) ?? "", entry, {});
        break;
      }
      case "error": {
        const start = Date.parse(entry.startedAt ?? entry.at);
        if (step) open("step", step, start, { name: step, outcome: "retrying", tone: "bad" }).entries.push(entry);
        break;
      }
    }
  }

  for (const { name, outcome, attempts, call, startedAt, endedAt } of steps) {
    const end = Date.parse(endedAt);
    const ownCall = spans.get(`call ${call}`);
    if (ownCall && attempts === 1 && outcome === "succeeded") {
      if (!awaitedCalls.has(ownCall)) ownCall.end = end;
      continue;
    }
    const words = attempts > 1 ? `${attempts} attempts` : outcome === "failed" ? "failed" : "";
    const tone = outcome === "failed" ? "bad" : "good";
    open("step", name, startedAt ? Date.parse(startedAt) : end, { name, outcome: words, tone }).end = end;
  }
  return [...spans.values()].sort((a, b) => a.start - b.start);
}

/** An entry as a sentence, less who did it. */
export function describe(entry: Entry): string {
  const text = (field: string): string => textOf(entry, field);
  switch (entry.type) {
    case "created":
      return entry.rerunOf ? `Created as a rerun of ${text("rerunOf")}` : "Sent";
    case "transition":
      return `${text("from")} → ${text("to")}`;
    case "claimed":
      return entry.takenFrom ? `Taken over from the worker ${text("takenFrom")}` : "Claimed";
    case "handed-over":
      return "Handed over";
    case "held":
      return "Paused";
    case "hold-lifted":
      return "Resumed";
    case "called":
      return `Called the agent ${text("agent")}`;
    case "wait-opened":
      return `Began to wait at “${text("wait")}”${entry.prompt ? `: ${text("prompt")}` : ""}`;
    case "wait-closed":
      return `The wait “${text("wait")}” ended: ${text("outcome")}`;
    case "error":
      return entry.step
        ? `Attempt ${text("attempt")} of “${text("step")}” failed: ${text("message")}`
        : text("message");
    default:
      return entry.type.charAt(0).toUpperCase() + entry.type.slice(1).replaceAll("-", " ");
  }
}
