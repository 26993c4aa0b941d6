import { A2AError } from "@longhaul/protocol";
import type { Store, TaskRecord } from "@longhaul/store";
import {
  type Cause,
  type Change,
  cancelTask,
  decideApproval,
  findApproval,
  type Head,
  liftHold,
  pauseTask,
} from "@longhaul/task";
import type { Identity } from "../auth/identity.ts";
import { requireApprover } from "../auth/permissions.ts";
import { taskOperation } from "../operation.ts";
import type { OperatorContext } from "../request-context.ts";
import { checkApprovalData } from "../schema-checks.ts";
import { taskNotFound } from "../tasks/own-task.ts";
import { identify } from "../tasks/request-identity.ts";
import { updateOnce } from "../tasks/update-once.ts";
import {
  type NoteRequest,
  noteRequestSchema,
  type ResumeRequest,
  resumeRequestSchema,
  taskIdSchema,
} from "./operator-requests.ts";
import { rerun } from "./rerun.ts";
import { readTaskDetails, type TaskDetails, taskDetailsSchema } from "./task-details.ts";

const ACTION = { method: "POST", permission: { role: "operator" }, output: taskDetailsSchema } as const;
const noteInput = noteRequestSchema.extend(taskIdSchema.shape);

/** What an operator can do with a task. Each operation gives the task as it then stands. */
export const TASK_ACTION_OPERATIONS = {
  "operator.pause": taskOperation({
    ...ACTION,
    path: "/admin/tasks/:taskId/pause",
    summary: "Pause a task",
    description: "Steps that are running finish, and no new one starts.",
    input: noteInput,
    handle: ({ store }, context, input, task) => update(store, context, task, "pause", input, pauseTask),
  }),
  "operator.resume": taskOperation({
    ...ACTION,
    path: "/admin/tasks/:taskId/resume",
    summary: "Lift a pause, or decide an approval",
    input: resumeRequestSchema.extend(taskIdSchema.shape),
    async handle({ store }, context, input, task): Promise<TaskDetails> {
      const { selfApproval = false } = (await store.registry.find(task.head.agent)) ?? {};
      const decide = resumeAsSeen(task.head, input, { caller: context.caller, selfApproval });
      return update(store, context, task, "resume", input, decide);
    },
  }),
  "operator.cancel": taskOperation({
    ...ACTION,
    path: "/admin/tasks/:taskId/cancel",
    summary: "Cancel a task",
    input: noteInput,
    handle: ({ store }, context, input, task) => update(store, context, task, "cancel", input, cancelTask),
  }),
  "operator.rerun": taskOperation({
    ...ACTION,
    path: "/admin/tasks/:taskId/rerun",
    summary: "Start a failed task again",
    description:
      "Answers with a new task, which keeps the finished steps. Asking again gives the same new task. If an admin has deleted that, it is made anew once it is gone, possibly with another id.",
    input: noteInput,
    handle: async ({ store }, context, { note }, task) =>
      currentDetails(store, context, await rerun(store, task, byOperator(context, "rerun", note))),
  }),
};

export function byOperator({ caller }: OperatorContext, operation: string, note?: string): Cause {
  return { actor: { type: "operator", id: caller.subject }, operation, note };
}

async function update(
  store: Store,
  context: OperatorContext,
  task: TaskRecord,
  operation: string,
  { taskId, ...content }: NoteRequest & { taskId: string },
  decide: (change: Change) => void,
): Promise<TaskDetails> {
  const { caller, idempotencyKey } = context;
  const { isEncrypting } = store.codec;
  const request = await identify({ caller, scope: [taskId, operation], content, idempotencyKey, isEncrypting });
  await updateOnce(store, task, { cause: byOperator(context, operation, content.note), request }, decide);
  return currentDetails(store, context, taskId);
}

async function currentDetails(store: Store, { rootUrl }: OperatorContext, taskId: string): Promise<TaskDetails> {
  const record = await store.tasks.get(taskId);
  if (!record || record.head.deletedAt !== undefined) throw taskNotFound(taskId);
  return readTaskDetails(store, record, rootUrl);
}

/**
 * What a resume means is settled on the task as it first stood. If another operator gets in between, this one is
 * refused, and never approves something else instead.
 */
function resumeAsSeen(
  seen: Head,
  { approved, data, waitId, since, onlyPause }: ResumeRequest,
  { caller, selfApproval }: { caller: Identity; selfApproval: boolean },
): (change: Change) => void {
  const oldest = seen.waits.find(({ kind }) => kind === "approval")?.name;
  const decides = [approved, waitId, since].some((field) => field !== undefined);
  if (onlyPause && decides)
    throw new A2AError("INVALID_PARAMS", "onlyPause decides no approval, so it takes no approved, waitId or since.");
  const namesNone = waitId === undefined && since === undefined;
  const liftsHold =
    onlyPause || (seen.held && namesNone && (approved === undefined || (approved && oldest === undefined)));
  return (change) => {
    if (liftsHold) {
      if (!change.head.held) throw new A2AError("UNSUPPORTED_OPERATION", `Task ${seen.id} is no longer paused.`);
      liftHold(change, data);
      return;
    }
    const approval = findApproval(change.head, waitId ?? oldest);
    if (since !== undefined && Date.parse(since) !== approval.since) {
      const problem = `The approval ${JSON.stringify(approval.name)} has opened again since you read it. Read it anew.`;
      throw new A2AError("UNSUPPORTED_OPERATION", problem);
    }
    requireApprover(caller, change.head, { approval, approved: approved ?? true, selfApproval });
    if (approved !== false) checkApprovalData(approval, data);
    decideApproval(change, approval, approved ?? true, data);
  };
}
