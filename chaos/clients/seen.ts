import { createHash } from "node:crypto";
import type { Artifact, StreamResponse, Task, TaskStatus } from "../../packages/protocol/src/index.ts";
import type { Plan } from "../agent/plan.ts";

/** A task or an event, cut down to what the checker needs. */
export interface Frame {
  id: number;
  /** Without `TASK_STATE_`. */
  state?: string;
  /** Of the whole status or artifact update, to compare readers by. */
  digest: string;
  update?: { artifactId: string; text: string; append: boolean };
  /** Of a whole task: each artifact's text, by its id. */
  artifacts?: Record<string, string>;
  /** Why the task failed. */
  code?: string;
}

/** What one reader got of one task, over all of its connections. */
export interface Reading {
  reader: string;
  frames: Frame[];
  /** For a GetTask: the latest event that any reader had got before it was sent. */
  reached?: number;
}

/** All that was seen of one task from outside. */
export interface Seen {
  plan: Plan;
  sentAt: number;
  endedAt?: number;
  /** What each answer to its first message named. */
  taskIds: string[];
  readings: Reading[];
  /** If it came through a door: the texts that its caller ends with. */
  shown?: { door: string; texts: string[] };
  /** If it has a webhook, in the order of arrival. */
  deliveries?: Frame[];
  /** With no `answeredAt`, the cancel came too late, or has had no answer. */
  cancel?: { answeredAt?: number; state?: string; whileCalm: boolean };
  /** It was sent to be waiting during the census. */
  isParked?: boolean;
  /** Refusals that no fault explains. */
  errors: string[];
  /** The whole log, and then GetTask, as read once all faults were over. */
  log?: Frame[];
  task?: Frame;
  /** The totals that ListTasks gave when this was the latest task, and the right ones. */
  totals?: { got: number; due: number }[];
  /** How often it is in all the pages of ListTasks, as read once all faults were over. */
  timesListed?: number;
  staysInRedis?: boolean;
  /** Of the task that loops, once all faults were over. */
  bytesInRedis?: number;
}

export const isTerminal = (frame: Frame | undefined): boolean =>
  /^(COMPLETED|FAILED|CANCELED|REJECTED)$/.test(frame?.state ?? "");

const textOf = ({ parts }: Artifact): string => parts.map(({ text }) => text).join("");
const digestOf = (value: object): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 10);

function fromStatus(id: number, status: TaskStatus): Frame {
  const { code } = Object(status.message?.metadata?.longhaul);
  return { id, state: status.state.replace("TASK_STATE_", ""), digest: digestOf(status), ...(code && { code }) };
}

export function fromTask({ status, artifacts = [], metadata }: Task): Frame {
  const texts = Object.fromEntries(artifacts.map((artifact) => [artifact.artifactId, textOf(artifact)]));
  return { ...fromStatus(Object(metadata?.longhaul).lastEventId, status), artifacts: texts };
}

export function fromEvent(id: number, event: StreamResponse): Frame {
  if ("task" in event) return { ...fromTask(event.task), id };
  if ("statusUpdate" in event) return fromStatus(id, event.statusUpdate.status);
  if ("message" in event) return { id, digest: digestOf(event) };
  const { artifact, append = false } = event.artifactUpdate;
  return { id, digest: digestOf(event), update: { artifactId: artifact.artifactId, text: textOf(artifact), append } };
}
