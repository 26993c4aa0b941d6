import { textOf } from "@longhaul/agent";
import type { State, WaitKind } from "@longhaul/lifecycle";
import type { Json, Part, Task } from "@longhaul/protocol";
import type { Store } from "@longhaul/store";

/** A task at one moment, as plain data. */
export interface TestTask {
  id: string;
  contextId: string;
  state: State;
  /** What `run` returned, as it went out: text or JSON. */
  result: Json | Part[] | undefined;
  /** By name. One that holds only text is that text, one with a single data part is that data, any other is its parts. */
  artifacts: Record<string, Json | Part[]>;
  /** The text of the status message: the question, the reply, the latest progress or the reason for the end. */
  message: string | undefined;
  /** What is open, oldest first. */
  waits: { name: string; kind: WaitKind; prompt: string }[];
  /** The full names of the steps that have succeeded, in order. */
  steps: string[];
  /** `cause` is the message of the error itself, which callers do not get. */
  failure: { code: string; cause: string } | undefined;
  /** The task that runs its `onCancel` or `onFailure`. */
  cleanup: { id: string } | undefined;
  /** All that the caller sees. */
  a2a: Task;
}

export async function readTestTask({ tasks, blobs }: Store, id: string): Promise<TestTask> {
  const record = await tasks.read(id);
  if (!record) throw new Error(`This harness has no task ${JSON.stringify(id)}.`);
  const { contextId, state, waits, failure, cleanupAs } = record.head;
  const [task, journal, timeline] = await Promise.all([tasks.snapshot(record), tasks.journal(id), tasks.timeline(id)]);
  const a2a = await blobs.links.insert(id, task);
  const artifacts = Object.fromEntries(
    (a2a.artifacts ?? []).map(({ artifactId, name = artifactId, parts }) => [name, contentOf(parts)]),
  );
  const thrown = timeline.flatMap((entry) => (entry.type === "error" && entry.step === undefined ? entry.message : []));
  return {
    id,
    contextId,
    state,
    result: artifacts.result,
    artifacts,
    message: a2a.status.message && textOf(a2a.status.message),
    waits: waits.map(({ name, kind, prompt = [] }) => ({
      name,
      kind,
      prompt: textOf({ parts: prompt }),
    })),
    steps: journal.flatMap((entry) =>
      entry.type === "step" && !entry.call && !isUnnamed(entry.name) ? entry.name : [],
    ),
    failure: failure && { code: failure.code, cause: thrown.at(-1) ?? failure.message },
    cleanup: cleanupAs === undefined ? undefined : { id: cleanupAs },
    a2a,
  };
}

function contentOf(parts: Part[]): Json | Part[] {
  if (parts.every(({ text }) => text !== undefined)) return parts.map(({ text }) => text).join("");
  const data = parts.length === 1 ? parts[0]?.data : undefined;
  return data === undefined ? parts : data;
}

/** The engine's own steps, such as a reading of the conversation. */
function isUnnamed(step: string): boolean {
  return /(^|\/)#|#url$/.test(step);
}
