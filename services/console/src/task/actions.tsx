import type { TaskDetails, TaskSummary } from "@longhaul/operations";
import { Ban, type LucideIcon, Pause, Play, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { type Action, act } from "../api/actions.ts";
import { NoteDialog } from "../ui/note-dialog.tsx";

interface ActionInfo {
  verb: string;
  Icon: LucideIcon;
  effect: string;
  fits(task: Pick<TaskSummary, "state" | "held" | "finishedAt" | "rerunId">): boolean;
}

export const ACTIONS: Record<Action, ActionInfo> = {
  pause: {
    verb: "Pause",
    Icon: Pause,
    effect: "Running steps finish, and no new one starts until an operator resumes it.",
    fits: ({ finishedAt, held }) => !finishedAt && !held,
  },
  resume: {
    verb: "Resume",
    Icon: Play,
    effect: "The pause is lifted. Approvals and questions stay open.",
    fits: ({ held }) => held,
  },
  cancel: {
    verb: "Cancel",
    Icon: Ban,
    effect: "Running steps are told to stop, and child tasks are canceled too. This cannot be undone.",
    fits: ({ finishedAt }) => !finishedAt,
  },
  rerun: {
    verb: "Rerun",
    Icon: RotateCw,
    effect: "A new task keeps the finished steps, and goes on from the one that failed.",
    fits: ({ state, rerunId }) => state === "failed" && !rerunId,
  },
};

interface ActionProps {
  action: Action;
  taskId: string;
  onDone?(task: TaskDetails): void;
}

export function ActionButton({ action, taskId, onDone }: ActionProps): ReactNode {
  const { verb, Icon, effect } = ACTIONS[action];
  return (
    <NoteDialog
      title={`${verb} this task?`}
      effect={effect}
      confirm={`${verb} task`}
      danger={action === "cancel"}
      run={(note) => act(taskId, action, { note }).then(onDone)}
    >
      <Icon /> {verb}
    </NoteDialog>
  );
}
