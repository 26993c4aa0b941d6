import type { TaskSummary } from "@longhaul/operations";
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleSlash,
  CircleX,
  KeyRound,
  type LucideIcon,
  MessageCircleQuestion,
} from "lucide-react";
import type { ReactNode } from "react";

export type State = TaskSummary["state"];
export type Tone = "neutral" | "active" | "waiting" | "good" | "bad";

export const STATES: Record<State, { label: string; tone: Tone; Icon: LucideIcon }> = {
  submitted: { label: "Submitted", tone: "neutral", Icon: CircleDashed },
  working: { label: "Working", tone: "active", Icon: CircleDot },
  "input-required": { label: "Needs input", tone: "waiting", Icon: MessageCircleQuestion },
  "auth-required": { label: "Needs credentials", tone: "waiting", Icon: KeyRound },
  paused: { label: "Paused", tone: "waiting", Icon: CirclePause },
  completed: { label: "Completed", tone: "good", Icon: CircleCheck },
  failed: { label: "Failed", tone: "bad", Icon: CircleX },
  canceled: { label: "Canceled", tone: "neutral", Icon: Ban },
  rejected: { label: "Rejected", tone: "bad", Icon: CircleSlash },
};

/** States as an operator asks for them. */
export const STATE_GROUPS = {
  Queued: "submitted",
  Working: "working",
  Waiting: "input-required,auth-required,paused",
  Completed: "completed",
  Failed: "failed",
  Stopped: "canceled,rejected",
};

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function StateBadge({ state }: { state: State }): ReactNode {
  const { label, tone, Icon } = STATES[state];
  return (
    <Badge tone={tone}>
      <Icon />
      {label}
    </Badge>
  );
}
