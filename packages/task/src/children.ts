import type { Task, TaskState } from "@longhaul/protocol";
import type { Change } from "./change.ts";
import type { ArtifactEvent } from "./entries.ts";
import { failTask } from "./finish.ts";
import type { ArtifactMark, Child, Head } from "./head.ts";
import { closeWaits } from "./waits.ts";

export const MAX_CALL_DEPTH = 16;
const MAX_RELAYED_BYTES: number = 128 * 1024 * 1024;
const MAX_REPORT_BYTES: number = 16 * 1024 * 1024;

/** Whether a task in this state has ended or asks its caller something. A parent waits for either. */
export function isStopped(state: TaskState): boolean {
  return state !== "TASK_STATE_SUBMITTED" && state !== "TASK_STATE_WORKING";
}

export function asksCaller(state: TaskState): boolean {
  return state === "TASK_STATE_INPUT_REQUIRED" || state === "TASK_STATE_AUTH_REQUIRED";
}

export function fitsReport(report: object): boolean {
  return Buffer.byteLength(JSON.stringify(report)) <= MAX_REPORT_BYTES;
}

export function findChild(head: Head, key: string): Child | undefined {
  return head.children?.find((child) => child.key === key);
}

/** Recorded before the child is started, so that a cancel always knows of it. */
export function addChild(change: Change, child: Child): void {
  change.set({ children: [...(change.head.children ?? []), child] });
  change.tellOperators({ type: "called", call: child.call, agent: child.agent, taskId: child.taskId });
}

/** An outside agent has said which task is the child. */
export function adoptChild(change: Change, { key, call, agent }: Child, outsideTaskId: string): void {
  updateChild(change, key, { taskId: outsideTaskId, sentAt: change.now });
  change.tellOperators({ type: "called", call, agent, outsideTaskId });
}

export function updateChild(change: Change, key: string, fields: Partial<Child>): void {
  change.set({ children: change.head.children?.map((child) => (child.key === key ? { ...child, ...fields } : child)) });
}

export function forgetChild(change: Change, key: string): void {
  if (!findChild(change.head, key)) return;
  const children = change.head.children?.filter((child) => child.key !== key);
  change.set({ children: children?.length ? children : undefined });
}

/** The call has timed out, failed or lost a race. Its child is due to be canceled. */
export function abandonChild(change: Change, key: string): void {
  const child = findChild(change.head, key);
  if (!child || child.unwanted) return;
  withdrawRelayed(change, child.call, child.stream?.artifactIds ?? []);
  updateChild(change, key, { unwanted: true });
}

/** Output that a child streamed: the events after `from`, up to `to`, in the child's own numbering. */
export interface Relay {
  from: number;
  to: number;
  updates: Pick<ArtifactEvent, "artifact" | "append" | "lastChunk">[];
  marks?: ArtifactMark[];
}

/** Copies a child's output into the task's log. False if that is not what comes next, as when it is delivered twice. */
export function relayOutput(change: Change, key: string, { from, to, updates, marks }: Relay): boolean {
  const child = findChild(change.head, key);
  if (!child?.stream || child.unwanted || child.stream.cursor !== from) return false;

  const relayedBytes = (change.head.relayedBytes ?? 0) + Buffer.byteLength(JSON.stringify(updates));
  if (relayedBytes > MAX_RELAYED_BYTES) {
    const message = `The call ${JSON.stringify(child.call)} went past the limit of 128 MiB that called agents may stream through a task. Call it without stream.`;
    failTask(change, { code: "limit_exceeded", message });
    return false;
  }
  const artifactIds = new Set(child.stream.artifactIds);
  for (const { artifact, append, lastChunk } of updates) {
    const artifactId = `${child.call}/${artifact.artifactId}`;
    change.events.push({
      artifact: { ...artifact, artifactId },
      append: append && artifactIds.has(artifactId),
      lastChunk,
      call: child.call,
    });
    artifactIds.add(artifactId);
  }
  change.set({ relayedBytes });
  updateChild(change, key, { stream: { cursor: to, artifactIds: [...artifactIds], marks } });
  return true;
}

/** Empties what a call that did not succeed has streamed. */
export function withdrawRelayed(change: Change, call: string, artifactIds: string[]): void {
  for (const artifactId of artifactIds)
    change.events.push({ artifact: { artifactId, parts: [{ text: "" }] }, append: false, call });
}

/**
 * Tells the run that a child has ended or asks something, if it is waiting to hear and has not heard this already.
 * A run that is not yet waiting makes the child due again when it is.
 */
export function reportChild(change: Change, key: string, task: Task): void {
  const child = findChild(change.head, key);
  const wait = change.head.waits.find((open) => open.child === key);
  const { state, message, timestamp } = task.status;
  if (!child || child.unwanted || !wait) return;

  const asks = asksCaller(state);
  const asked = { id: message?.messageId ?? timestamp ?? "", at: Date.parse(timestamp ?? "") || 0 };
  // A worker that was slow can bring a question that is older than the last.
  if (asks && child.asked && (asked.id === child.asked.id || asked.at < child.asked.at)) return;

  const { id, contextId, status, artifacts } = task;
  const report: Task = { id, contextId, status, artifacts: state === "TASK_STATE_COMPLETED" ? artifacts : undefined };
  const streamed = asks ? undefined : child.stream?.artifactIds;
  closeWaits(change, [wait], { type: "child", task: fitsReport(report) ? report : undefined, streamed });
  if (asks) updateChild(change, key, { asked });
  else forgetChild(change, key);
}

/** Fails the call, if the run is waiting to hear. With no reason, that is because the child is too large to be read. */
export function loseChild(change: Change, key: string, reason: string | undefined): void {
  const waits = change.head.waits.filter((open) => open.child === key);
  closeWaits(change, waits, { type: "child", lost: reason });
}
