import type { TaskDetails, TaskSummary } from "@longhaul/operations";
import { useMutation } from "@tanstack/react-query";
import { Check, SendHorizontal, X } from "lucide-react";
import type { ReactNode } from "react";
import { act, send } from "../api/actions.ts";
import { mayAnswer, mayOperate, useProfile } from "../api/queries.ts";
import { Problem } from "../ui/feedback.tsx";
import { NoteField } from "../ui/note-dialog.tsx";
import { Parts } from "../ui/parts.tsx";
import { Ago } from "../ui/time.tsx";
import { FieldView } from "./field-view.tsx";
import { fieldOf, readField } from "./fields.ts";
import { MessageFields, readMessage, sendOnControlEnter } from "./message-fields.tsx";

export type Wait = TaskDetails["waits"][number];

interface WaitProps {
  task: Pick<TaskSummary, "id" | "agent" | "owner">;
  wait: Wait;
  /** Is told what was done, in words. */
  onDone?(done: string): void;
}

const TITLES: Partial<Record<Wait["kind"], string>> = {
  approval: "Approval",
  question: "Question",
  auth: "Credentials",
  message: "Message",
};

export const isForPerson = ({ kind }: Wait): boolean => kind in TITLES;

/** What a task asks of a person, with the form for it if that person is the one who is signed in. */
export function WaitView(props: WaitProps): ReactNode {
  const { task, wait } = props;
  const profile = useProfile();
  const isApproval = wait.kind === "approval";
  const Form = isApproval ? ApprovalForm : AnswerForm;
  return (
    <div className="wait stack">
      <div>
        <p className="eyebrow">
          {TITLES[wait.kind]} · {wait.id}
          {wait.role && ` · needs the role ${wait.role}`}
          {wait.expiresAt && (
            <>
              {" · expires "}
              <Ago at={wait.expiresAt} />
            </>
          )}
        </p>
        <Parts parts={wait.prompt ?? []} />
      </div>
      {(isApproval ? mayOperate : mayAnswer)(profile, task) ? (
        <Form {...props} />
      ) : (
        <p className="muted">
          {isApproval ? "Deciding needs the role operator." : `Only ${task.owner.subject} can answer.`}
        </p>
      )}
    </div>
  );
}

function ApprovalForm({ task, wait, onDone }: WaitProps): ReactNode {
  const field = wait.schema && fieldOf(wait.schema, "Data");
  const decide = useMutation({
    async mutationFn(form: FormData): Promise<void> {
      const approved = form.get("verdict") === "approve";
      const data = approved && field ? readField(field, form) : undefined;
      await act(task.id, "resume", { approved, data, waitId: wait.id, note: String(form.get("note")) });
      onDone?.(approved ? "Approved" : "Declined");
    },
  });
  const isSent = decide.isPending || decide.isSuccess;
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        decide.mutate(new FormData(event.currentTarget, event.nativeEvent.submitter));
      }}
    >
      {/* Enter in a field presses a form's first button. With this one there, it approves nothing by accident. */}
      <button type="submit" disabled hidden />
      {field && <FieldView field={field} />}
      <Problem error={decide.error} />
      <div className="send-row">
        <NoteField />
        <button type="submit" name="verdict" value="approve" className="primary" disabled={isSent}>
          <Check /> Approve
        </button>
        <button type="submit" name="verdict" value="decline" formNoValidate disabled={isSent}>
          <X /> Decline
        </button>
      </div>
    </form>
  );
}

function AnswerForm({ task, wait, onDone }: WaitProps): ReactNode {
  const answer = useMutation({
    async mutationFn(form: FormData): Promise<void> {
      const metadata = wait.kind === "message" ? undefined : { longhaul: { questionId: wait.id } };
      await send(task.agent, { taskId: task.id, parts: [readMessage(wait.schema, "Answer", form)], metadata });
      onDone?.("Answered");
    },
  });
  return (
    <form
      className="stack"
      onKeyDown={sendOnControlEnter}
      onSubmit={(event) => {
        event.preventDefault();
        if (!answer.isPending) answer.mutate(new FormData(event.currentTarget));
      }}
    >
      <Problem error={answer.error} />
      <div className="send-row">
        <MessageFields schema={wait.schema} label="Answer" />
        <button type="submit" className="primary" disabled={answer.isPending || answer.isSuccess}>
          <SendHorizontal /> Send answer
        </button>
      </div>
    </form>
  );
}
