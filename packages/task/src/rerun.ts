import { A2AError, type Message } from "@longhaul/protocol";
import type { Cause, Change } from "./change.ts";
import { endWithHook } from "./cleanup.ts";
import { createTask } from "./create.ts";
import { excuseFailureHandling } from "./drift.ts";
import type { JournalEntry, LogEvent } from "./entries.ts";
import type { Head } from "./head.ts";
import { leaveNote } from "./holds.ts";
import { isOfNotification } from "./notifications.ts";
import { inheritedReader } from "./outside-events.ts";

export interface FailedTask {
  head: Head;
  history: Message[];
  journal: JournalEntry[];
  /** Those of its last generation. */
  events: LogEvent[];
}

/** Records which task reruns a failed one, unless one other than `removedId` is recorded. Returns the recorded id. */
export function linkRerun(change: Change, proposedId: string, removedId?: string): string {
  const { id, state, rerunAs } = change.head;
  if (state !== "failed") {
    throw new A2AError("UNSUPPORTED_OPERATION", `Task ${id} is ${state}. Only a failed task can be rerun.`);
  }
  if (endWithHook(change.head)) {
    const problem = `The onFailure of task ${id} may have undone its finished steps, which a rerun would keep.`;
    throw new A2AError("UNSUPPORTED_OPERATION", `${problem} Send a new task instead.`);
  }
  if (rerunAs && rerunAs !== removedId) return rerunAs;
  change.set({ rerunAs: proposedId });
  change.tellOperators({ type: "rerun", as: proposedId });
  return proposedId;
}

/** Makes a new task that starts with the failed one's finished steps, answers and output. */
export function rerunTask(failed: FailedTask, id: string, cause: Cause, now: number): Change {
  const { head, history, events } = failed;
  // A wait that opens again has new links, so people are told again.
  const journal = failed.journal.filter((entry) => !("name" in entry && isOfNotification(entry.name)));
  const [first, ...later] = history;
  const [request] = journal;
  if (!first || request?.type !== "request") throw new Error(`The stored task ${head.id} lacks its first message.`);

  const { contextId, owner, agent, version, major, skill, seed, inbox, serial, depth, cleansUpAfter, cleanupOf } = head;
  const deadlineAt = head.deadlineAt && now + head.deadlineAt - head.createdAt;
  const task = {
    id,
    contextId,
    owner,
    agent,
    version,
    major,
    skill,
    seed,
    inbox,
    serial,
    depth,
    cleansUpAfter,
    cleanupOf,
    deadlineAt,
    trace: head.trace,
    retentionMs: head.retentionMs,
    labels: head.labels,
    eventReader: inheritedReader(head),
    generation: head.generation && { ...head.generation, firstEvent: 0 },
  };
  const change = createTask({ ...task, createdAt: now, rerunOf: head.id }, first, request.request, cause);
  // Attempt ids start with the epoch, and the copied output names the old ones.
  change.setRun({ epoch: head.run.epoch });
  for (const message of later) change.history.push({ ...message, taskId: id });
  const again = callsToMakeAgain(journal, head.failure?.source);
  const kept = journal.filter((entry) => !again.has(callOf(entry)));
  for (const entry of worthKeeping(kept, head.failure?.source)) {
    // What the kept steps used counts for the failed task alone.
    change.journal.push(entry.type === "step" ? { ...entry, usage: undefined } : entry);
  }
  for (const event of events)
    if ("artifact" in event && !again.has(event.call)) change.events.push({ ...event, folded: undefined });
  excuseFailureHandling(change, journal, head.failure?.source);
  leaveNote(change, "rerun");
  return change;
}

/**
 * An error that the executor caught and moved on from stays, or the rerun would take both paths. The errors that led
 * to the failure go, so that those steps and waits get another chance.
 */
function worthKeeping(journal: JournalEntry[], failureSource: string | undefined): JournalEntry[] {
  const lastSuccess = journal.findLastIndex(
    (entry) => (entry.type === "step" || entry.type === "wait") && !isSetback(entry),
  );
  return journal.filter((entry, index) => {
    if (entry.type === "request" || entry.type === "retry" || entry.type === "mark") return false;
    if (entry.type === "wait" && (entry.kind === "backoff" || entry.kind === "limit")) return false;
    if (entry.type === "race") return !failureSource?.startsWith(`${entry.name}/${entry.winner}/`);
    return !isSetback(entry) || (index < lastSuccess && "name" in entry && entry.name !== failureSource);
  });
}

/** The failed task's children are canceled. So a rerun keeps only calls that succeeded, or whose error the executor handled. */
function callsToMakeAgain(journal: JournalEntry[], failureSource: string | undefined): Set<string | undefined> {
  const lastSteps = new Map<string, { name: string; index: number }>();
  let lastSuccess = -1;
  for (const [index, entry] of journal.entries()) {
    if (entry.type !== "step" && entry.type !== "step-failed" && entry.type !== "wait") continue;
    if (entry.call !== undefined && entry.type !== "wait") lastSteps.set(entry.call, { name: entry.name, index });
    if (entry.call === undefined ? !isSetback(entry) : entry.name.endsWith("#done")) lastSuccess = index;
  }
  const stands = (call: string, { name, index }: { name: string; index: number }): boolean =>
    name.endsWith("#done") || (name.endsWith("#failed") && index < lastSuccess && call !== failureSource);
  return new Set([...lastSteps].filter(([call, last]) => !stands(call, last)).map(([call]) => call));
}

function callOf(entry: JournalEntry): string | undefined {
  return "call" in entry ? entry.call : undefined;
}

function isSetback(entry: JournalEntry): boolean {
  return (
    entry.type === "step-failed" ||
    (entry.type === "wait" && entry.kind !== "sleep" && entry.outcome.type === "expired")
  );
}
