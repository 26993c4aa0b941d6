import type { Json } from "./json.ts";

// What the operator API says of a schedule. Times are in ISO 8601.

export interface Schedule {
  id: string;
  agent: string;
  skill: string;
  /** The skill declares it, so only a deploy changes it. */
  declared: boolean;
  owner: { tenant: string; subject: string };
  cron?: string;
  timeZone?: string;
  at?: string;
  input?: Json;
  labels?: Record<string, string>;
  overlap: "skip" | "queue" | "allow";
  missed: "skip" | "latest" | { upTo: number };
  paused: boolean;
  createdAt: string;
  /** Absent while it is paused, and when no tick is left. In the past while its agent has no worker. */
  nextRunAt?: string;
  /** How many ticks wait for their turn. */
  waitingTicks: number;
  lastRun?: ScheduleRun;
  /** The latest ten, the newest first. */
  runs: ScheduleRun[];
}

/** What became of one tick or, with `until`, of several in a row. */
export interface ScheduleRun {
  at: string;
  until?: string;
  outcome: "started" | "skipped" | "missed" | "refused";
  /** An operator asked for it. */
  manual: boolean;
  taskId?: string;
  /** The task's, such as `completed`, while the task is kept. A list gives it for the latest task only. */
  state?: string;
  /** Why the task was refused. */
  reason?: string;
}
