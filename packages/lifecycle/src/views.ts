import {
  foldArtifacts,
  type JsonObject,
  type Message,
  type StreamResponse,
  type Task,
  type TaskStatus,
} from "@longhaul/protocol";
import type { ArtifactEvent, LogEvent } from "./entries.ts";
import type { Head, Owner } from "./head.ts";

// What callers see of stored data. Each view picks its fields by name, so that nothing private can slip through.

/** To anyone but its owner, a task does not exist. Once it is deleted, nor does it to its owner. */
export function isVisibleTo({ owner, deletedAt }: Head, caller: Owner): boolean {
  return deletedAt === undefined && owner.tenant === caller.tenant && owner.subject === caller.subject;
}

export interface TaskContents {
  head: Head;
  status: TaskStatus;
  lastEventId: number;
  history: Message[];
  events: LogEvent[];
}

export function viewTask({ head, status, lastEventId, history, events }: TaskContents): Task {
  const artifacts = foldArtifacts(events.filter((event): event is ArtifactEvent => "artifact" in event));
  const longhaul: JsonObject = {
    lastEventId,
    ...(head.state === "paused" && { state: "paused" }),
    ...(head.failure && { code: head.failure.code }),
    ...(head.parent && { parentTaskId: head.parent.taskId }),
    ...(head.cachedFrom && { cachedFrom: head.cachedFrom }),
    ...(head.usage && { usage: head.usage }),
    ...(head.rerunOf && { rerunOf: head.rerunOf }),
  };
  return {
    id: head.id,
    contextId: head.contextId,
    status,
    ...(artifacts.length > 0 && { artifacts }),
    ...(history.length > 0 && { history }),
    metadata: { longhaul },
  };
}

export function viewEvent({ id: taskId, contextId }: Pick<Head, "id" | "contextId">, event: LogEvent): StreamResponse {
  if ("artifact" in event) {
    const { artifact, append, lastChunk = false } = event;
    return { artifactUpdate: { taskId, contextId, artifact, append, lastChunk } };
  }
  const { status } = event;
  const longhaul = status.message?.metadata?.longhaul;
  return { statusUpdate: { taskId, contextId, status, ...(longhaul !== undefined && { metadata: { longhaul } }) } };
}
