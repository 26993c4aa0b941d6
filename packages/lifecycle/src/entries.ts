import type { Artifact, Json, JsonObject, Message, Task, TaskStatus } from "@longhaul/protocol";
import type { WaitKind } from "./head.ts";
import type { State } from "./machine.ts";

// The entries of a task's log, journal and timeline. All are stored as JSON, so they are part of the stored format.

/** An entry of the log, which callers read. Its number is its position, from 1. */
export type LogEvent = StatusEvent | ArtifactEvent;

export interface StatusEvent {
  status: TaskStatus;
  /** For progress reported outside any step: which such report it is, so that a replay can skip it. */
  report?: number;
}

export interface ArtifactEvent {
  artifact: Artifact;
  append: boolean;
  lastChunk?: true;
  /** The attempt that wrote it. Absent for a write outside any step. */
  attempt?: string;
  /** The writer meant to replace. Without this, `append` is false only because nothing stood in the artifact. */
  replaces?: true;
  /** Marks a re-send of what still stands, and says which writes no longer do. */
  withdraws?: Withdrawal;
  /** The call whose child wrote it. */
  call?: string;
}

export interface Withdrawal {
  attempts: string[];
  /** How many of the writes made outside steps still stand. Absent means all. */
  keepLoose?: number;
}

/** An entry of the journal, which runs replay. */
export type JournalEntry = { at: number } & JournalFact;

/** `call` marks the steps and waits that a `ctx.call` of that name is made of. */
export type JournalFact =
  | { type: "request"; request: RequestDetails }
  | { type: "step"; name: string; startedAt: number; attempts: number; attemptId: string; value: string; call?: string }
  | { type: "step-failed"; name: string; attempts: number; error: StoredError; call?: string }
  | { type: "retry"; name: string; error: StoredError; delayMs: number }
  | { type: "wait"; name: string; kind: WaitKind; outcome: WaitOutcome; call?: string }
  | { type: "race"; name: string; winner: string }
  /** For a clean-up: a finished step of the task that it cleans up after. */
  | { type: "inherited"; name: string; value: string }
  | { type: "mail"; message: Message }
  | { type: "note"; action: "pause" | "resume" | "rerun"; note: string; data?: Json; by: string };

/** What came with the first message. */
export interface RequestDetails {
  metadata?: JsonObject;
  acceptedOutputModes?: string[];
  extensions?: string[];
  /** The caller's, at the time. */
  roles?: string[];
  scopes?: string[];
}

export interface StoredError {
  kind: "network" | "rate-limit" | "timeout" | "logic" | "other";
  name: string;
  message: string;
  code?: string;
  status?: number;
}

export type WaitOutcome =
  | { type: "answer"; message: Message }
  | { type: "decision"; approved: boolean; note: string; data?: Json; by: string }
  | { type: "mail"; index: number }
  /** With no `task`, the child's result was too large to keep. `streamed` has the ids of what it relayed. */
  | { type: "child"; task?: Task; streamed?: string[]; lost?: string }
  | { type: "posted"; body: Json }
  | { type: "expired" };

export interface Actor {
  type: "caller" | "operator" | "worker" | "callback";
  id: string;
}

/** An entry of the timeline, which only operators read. */
export type TimelineEntry = { at: number; actor: Actor; operation: string; note?: string } & TimelineFact;

export type TimelineFact =
  | { type: "created"; rerunOf?: string }
  | { type: "transition"; from: State; to: State }
  | { type: "claimed"; epoch: number; takenFrom?: string }
  | { type: "handed-over" }
  | { type: "rerun"; as: string }
  | { type: "webhook-resent"; configId: string }
  | { type: "called"; call: string; agent: string; taskId?: string; outsideTaskId?: string }
  | { type: "cleanup"; as: string }
  | { type: "steps-unreached"; steps: string[] }
  | { type: "held" | "hold-lifted" }
  | { type: "wait-opened"; wait: string; kind: WaitKind; prompt?: string }
  | { type: "wait-closed"; wait: string; outcome: "answered" | "approved" | "declined" | "expired" | "dropped" }
  | { type: "error"; step?: string; attempt?: number; startedAt?: number; message: string; stack?: string };
