import { checkerFor, readValue } from "@longhaul/agent";
import type { Identity } from "@longhaul/auth";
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
import type { RequestIdentity, Store } from "@longhaul/store";
import type { Gate } from "./gate.ts";
import type { NoteRequest, ResumeRequest } from "./operator-requests.ts";
import { taskNotFound } from "./own-task.ts";
import { requireApprover } from "./permissions.ts";
import { identify } from "./request-identity.ts";
import { rerun } from "./rerun.ts";
import type { Runtime } from "./runtime.ts";
import { readTaskDetails, type TaskDetails } from "./task-details.ts";
import { updateOnce } from "./update-once.ts";

export interface OperatorCall {
  caller: Identity;
  idempotencyKey?: string;
  /** Where the operator reaches this server, for links to files. */
  rootUrl?: string;
}

/** What an operator can do with a task. Each operation gives the task as it then stands. */
export class Operator {
  readonly #store: Store;
  readonly #gate: Gate;

  constructor({ store }: Runtime, gate: Gate) {
    this.#store = store;
    this.#gate = gate;
  }

  getTask({ caller, rootUrl }: OperatorCall, taskId: string): Promise<TaskDetails> {
    return this.#gate.passToTask({ operation: "operator.getTask", caller, taskId }, (record) =>
      readTaskDetails(this.#store, record, rootUrl),
    );
  }

  pause(call: OperatorCall, taskId: string, request: NoteRequest): Promise<TaskDetails> {
    return this.#change(call, taskId, "pause", request, async () => pauseTask);
  }

  /** Lifts an operator's pause, or decides an approval. */
  resume(call: OperatorCall, taskId: string, request: ResumeRequest): Promise<TaskDetails> {
    return this.#change(call, taskId, "resume", request, async (seen) => {
      const { selfApproval = false } = (await this.#store.registry.find(seen.agent)) ?? {};
      return resumeAsSeen(seen, request, { caller: call.caller, selfApproval });
    });
  }

  cancel(call: OperatorCall, taskId: string, request: NoteRequest): Promise<TaskDetails> {
    return this.#change(call, taskId, "cancel", request, async () => cancelTask);
  }

  /** Starts a failed task again as a new one that keeps the finished steps. Asking again gives the same new task. */
  rerun(call: OperatorCall, taskId: string, body: NoteRequest): Promise<TaskDetails> {
    return this.#gate.passToTask({ operation: "operator.rerun", caller: call.caller, taskId }, async (record) => {
      const { cause } = describe(call, taskId, "rerun", body);
      return this.#details(call, await rerun(this.#store, record, cause));
    });
  }

  #change(
    call: OperatorCall,
    taskId: string,
    action: "pause" | "resume" | "cancel",
    body: NoteRequest,
    decisionFor: (seen: Head) => Promise<(change: Change) => void>,
  ): Promise<TaskDetails> {
    return this.#gate.passToTask({ operation: `operator.${action}`, caller: call.caller, taskId }, async (record) => {
      await updateOnce(this.#store, record, describe(call, taskId, action, body), await decisionFor(record.head));
      return this.#details(call, taskId);
    });
  }

  async #details({ rootUrl }: OperatorCall, taskId: string): Promise<TaskDetails> {
    const record = await this.#store.tasks.read(taskId);
    if (!record || record.head.deletedAt !== undefined) throw taskNotFound(taskId);
    return readTaskDetails(this.#store, record, rootUrl);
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
function resumeAsSeen(
  seen: Head,
  { approved, data, waitId }: ResumeRequest,
  { caller, selfApproval }: { caller: Identity; selfApproval: boolean },
): (change: Change) => void {
  const oldest = seen.waits.find(({ kind }) => kind === "approval")?.name;
  const liftsHold = seen.held && waitId === undefined && (approved === undefined || (approved && oldest === undefined));
  return (change) => {
    if (liftsHold) {
      if (!change.head.held) throw new A2AError("UNSUPPORTED_OPERATION", `Task ${seen.id} is no longer paused.`);
      liftHold(change, data);
      return;
    }
    const approval = findApproval(change.head, waitId ?? oldest);
    requireApprover(caller, change.head, { approval, approved: approved ?? true, selfApproval });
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
