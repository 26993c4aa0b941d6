import { A2AError, type TaskStatus } from "@longhaul/protocol";
import type { TaskVersion } from "@longhaul/task";
import type { ArchivedRecord } from "../archive/stored-task.ts";

/** A task at one moment. Its lists only grow, so their lengths fix their contents too, until a restart replaces the journal. */
export interface TaskRecord extends TaskVersion {
  status: TaskStatus;
  lastEventId: number;
  historyLength: number;
  journalLength: number;
  /** The first entries of its lists, as they are stored, where the read brought them along. */
  starts?: Record<"log" | "history" | "journal", string[]>;
  /** Present if it was read from the database. Only the store looks at it. */
  archived?: ArchivedRecord;
}

/** For a task that was there a moment ago. */
export function taskIsGone(taskId: string): A2AError {
  return new A2AError("TASK_NOT_FOUND", `Task not found: ${taskId} has expired or been deleted.`, {
    metadata: { taskId },
  });
}

export function isGone(error: unknown): boolean {
  return error instanceof A2AError && error.reason === "TASK_NOT_FOUND";
}
