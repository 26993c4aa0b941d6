import { type Caller, readValue } from "@longhaul/agent";
import {
  type Cause,
  type Change,
  cancelTask,
  decideApproval,
  findApproval,
  type Head,
  liftHold,
  pauseTask,
} from "@longhaul/lifecycle";
import { A2AError } from "@longhaul/protocol";
import type { RequestIdentity, Store, TaskRecord } from "@longhaul/store";
import type { NoteRequest, ResumeRequest } from "./operator-requests.ts";
import { taskNotFound } from "./own-task.ts";
import { identify } from "./request-identity.ts";
import { rerun } from "./rerun.ts";
import type { Runtime } from "./runtime.ts";
import { checkerFor } from "./schemas.ts";
import { readTaskDetails, type TaskDetails } from "./task-details.ts";
import { updateOnce } from "./update-once.ts";

export interface OperatorCall {
  caller: Caller;
  idempotencyKey?: string;
}

/** What an operator can do with a task. Each operation gives the task as it then stands. */
export class Operator {
  readonly #store: Store;

  constructor({ store }: Runtime) {
    this.#store = store;
  }

  async getTask(_call: OperatorCall, taskId: string): Promise<TaskDetails> {
    return readTaskDetails(this.#store, await this.#read(taskId));
  }

  pause(call: OperatorCall, taskId: string, request: NoteRequest): Promise<TaskDetails> {
    return this.#change(call, taskId, "pause", request, () => pauseTask);
  }

  /** Lifts an operator's pause, or decides an approval. */
  resume(call: OperatorCall, taskId: string, request: ResumeRequest): Promise<TaskDetails> {
    return this.#change(call, taskId, "resume", request, (seen) => resumeAsSeen(seen, request));
  }

  cancel(call: OperatorCall, taskId: string, request: NoteRequest): Promise<TaskDetails> {
    return this.#change(call, taskId, "cancel", request, () => cancelTask);
  }

  /** Starts a failed task again as a new one that keeps the finished steps. Asking again gives the same new task. */
  async rerun(call: OperatorCall, taskId: string, body: NoteRequest): Promise<TaskDetails> {
    const { cause } = describe(call, taskId, "rerun", body);
    return this.getTask(call, await rerun(this.#store, await this.#read(taskId), cause));
  }

  async #change(
    call: OperatorCall,
    taskId: string,
    operation: string,
    body: NoteRequest,
    decisionFor: (seen: Head) => (change: Change) => void,
  ): Promise<TaskDetails> {
    const record = await this.#read(taskId);
    await updateOnce(this.#store, record, describe(call, taskId, operation, body), decisionFor(record.head));
    return this.getTask(call, taskId);
  }

  async #read(taskId: string): Promise<TaskRecord> {
    const record = await this.#store.tasks.read(taskId);
    if (!record) throw taskNotFound(taskId);
    return record;
  }
}

function describe(
  call: OperatorCall,
  taskId: string,
  operation: string,
  body: NoteRequest,
): { cause: Cause; request: RequestIdentity | undefined } {
  const { caller, idempotencyKey } = call;
  return {
    cause: { actor: { type: "operator", id: caller.subject }, operation, note: body.note },
    request: identify({ caller, scope: [taskId, operation], content: body, idempotencyKey }),
  };
}

/**
 * What a resume means is settled on the task as it first stood. If another operator gets in between, this one is
 * refused, and never approves something else instead.
 */
function resumeAsSeen(seen: Head, { approved, data, waitId }: ResumeRequest): (change: Change) => void {
  const oldest = seen.waits.find(({ kind }) => kind === "approval")?.name;
  const liftsHold = seen.held && waitId === undefined && (approved === undefined || (approved && oldest === undefined));
  return (change) => {
    if (liftsHold) {
      if (!change.head.held) throw new A2AError("UNSUPPORTED_OPERATION", `Task ${seen.id} is no longer paused.`);
      liftHold(change, data);
      return;
    }
    const approval = findApproval(change.head, waitId ?? oldest);
    const reading = approved !== false && approval.schema && readValue(data, checkerFor(approval.schema));
    if (reading && !reading.ok) {
      throw new A2AError(
        "INVALID_PARAMS",
        `data does not fit the approval ${JSON.stringify(approval.name)}: ${reading.problem}`,
      );
    }
    decideApproval(change, approval, approved ?? true, data);
  };
}
