import type { JsonObject, Part } from "@longhaul/protocol";
import type { State } from "./machine.ts";

/**
 * All that a decision about a task depends on. It is stored as JSON, so it is part of the stored format. Times are
 * milliseconds since 1970 on Redis's clock.
 */
export interface Head {
  id: string;
  contextId: string;
  owner: Owner;
  agent: string;
  /** The agent's version when the task was sent or last restarted. Any worker with the same major version may run it. */
  version: string;
  major: number;
  skill: string;
  /** Idempotency keys and replay-safe random values derive from it. A rerun inherits it, and a restart replaces it. */
  seed: string;
  state: State;
  /** Identifies what the latest status tells the caller, so that it is sent again only when that changes. */
  showing: string;
  createdAt: number;
  startedAt?: number;
  /** When it last went from waiting for a person back to working. */
  resumedAt?: number;
  finishedAt?: number;
  /** An admin has deleted it. Nobody can see it, and it stays only until other tasks have heard of its end. */
  deletedAt?: number;
  deadlineAt?: number;
  /** How long it is kept after its end, if its agent had a retention of its own when it was sent. */
  retentionMs?: number;
  /** Its context was made for it, so there are no earlier turns to look for. */
  opensContext?: true;
  /** Absent until its first `ctx.restart`. */
  generation?: Generation;
  /** The index of the latest event in the log that has the folded artifacts. */
  foldedAt?: number;
  /** The limits that operators have been warned of in this generation. */
  nearLimits?: string[];
  /** Absent until it reads an outside event, unless one started it. */
  eventReader?: EventReader;
  run: RunState;
  /** Oldest first. */
  waits: Wait[];
  /** An operator paused the task: no new step starts. */
  held?: true;
  /** When it was last paused. */
  heldAt?: number;
  /** Present if it paused itself, for `onDrift`: the step that was about to start. */
  heldBefore?: string;
  /** Present if the agent takes messages while it works. */
  inbox?: { received: number; read: number };
  /** The task waits for the earlier tasks of its context. */
  serial?: true;
  /** A blocking send made the task, so a reply can stand in for it. */
  blocking?: true;
  /** The address of the process in which that send waits. */
  replyTo?: string;
  replied?: true;
  failure?: Failure;
  /** What the operator who canceled the task wrote, for the run that was cut off. */
  cancelNote?: string;
  /** Why the executor rejected the task, for its clean-up. */
  rejectReason?: string;
  rerunOf?: string;
  rerunAs?: string;
  /** The keys of its push configs. */
  webhooks?: string[];
  /** The tasks that it has called, until their end is known or they are canceled. */
  children?: Child[];
  /** How much its children have streamed through it. */
  relayedBytes?: number;
  parent?: ParentLink;
  /** How many calls lie between it and a task that no agent sent. */
  depth?: number;
  trace?: TraceContext;
  /** The latest line that `ctx.log` wrote outside a step, so that a replay does not write it again. */
  logged?: LogMark;
  /** The ends after which its skill cleans up. */
  cleansUpAfter?: CleanupReason[];
  /** How many jobs it has running on other servers that only its own code can stop, such as MCP tasks. */
  outsideWork?: number;
  /** The id of the task that cleans up after it. */
  cleanupAs?: string;
  /** Present if it cleans up after another task. Its owner cannot see it, and so cannot cancel it. */
  cleanupOf?: { taskId: string; state?: CleanupReason; reason: string; seed: string; hasOutsideWork?: true };
  /** Where its result is offered to the same request again, and for how long. */
  cache?: { key: string; ttlMs: number };
  /** The task whose result it was given, in place of a run. */
  cachedFrom?: string;
  /** The totals of what it has used itself, such as tokens. */
  usage?: Amounts;
  /** The part of `usage` for which a model was named. */
  modelUsage?: Usage[];
  /** What its children that have ended, and theirs, have used. */
  childUsage?: Amounts;
  /** The children that may report more usage after their end, and how much of each is in `childUsage`. */
  stoppedChildren?: { key: string; at: number; counted: Amounts }[];
  /** What operators find it by. Its caller does not see them. */
  labels?: Record<string, string>;
  /** The first few finished steps that its latest run did not reach. */
  unreached?: string[];
}

/** The part of a task's life since its latest restart. The journal holds that part alone. */
export interface Generation {
  restarts: number;
  startedAt: number;
  /** The index in the log from which the events are its own. */
  firstEvent: number;
}

/** A head, and the token by which a commit says that it was decided on this head. */
export interface TaskVersion {
  head: Head;
  revision: string;
}

/** How much was used of each kind, such as `inputTokens`. */
export type Amounts = Record<string, number>;

export interface Usage {
  model?: string;
  amounts: Amounts;
}

export type CleanupReason = "canceled" | "failed" | "rejected";

/** The `line`th since the executor was handed the result at `position` in the journal. */
export interface LogMark {
  position: number;
  line: number;
}

/** The span that sent the task, as W3C headers. */
export interface TraceContext {
  traceparent: string;
  tracestate?: string;
}

export interface Child {
  /** Tells it from the task's other children. */
  key: string;
  /** The call's full name. */
  call: string;
  agent: string;
  /** Present if the agent is not of this installation. */
  outside?: OutsideChild;
  /** An outside agent's is known only once it has answered. */
  taskId?: string;
  /** When an outside agent last took a message. */
  sentAt?: number;
  /** Since when an outside agent has failed every request about it. */
  failingSince?: number;
  /** When it was first searched for, being unwanted and its id unknown. */
  searchedAt?: number;
  /** Present if its output is relayed. `cursor` says how far that has got, and `marks` too if its agent numbers no events. */
  stream?: { cursor: number; artifactIds: string[]; marks?: ArtifactMark[] };
  /** The latest question that was reported. */
  asked?: { id: string; at: number };
  /** It is to be canceled. */
  unwanted?: true;
}

/** What an outside child can be found by if the answer to its first message is lost. */
export interface OutsideChild {
  messageId: string;
  contextId?: string;
  /** No send was earlier. */
  since: number;
}

/** How much of an artifact was relayed: its parts, the characters of the last one, and a digest of them. */
export interface ArtifactMark {
  id: string;
  parts: number;
  chars: number;
  digest: string;
}

export interface ParentLink {
  taskId: string;
  /** The {@link Child.key} that the parent knows this task by. */
  key: string;
  /** The parent relays this task's output. */
  stream: boolean;
}

export interface Owner {
  tenant: string;
  subject: string;
}

export interface RunState {
  phase: "idle" | "queued" | "running";
  /** Counts the times that the task was queued. A job with another number is stale. */
  wake: number;
  /** When it was last queued. Absent for the first time, which is when it was created. */
  queuedAt?: number;
  /** When its latest run suspended. */
  idleAt?: number;
  /** Counts claims. Only the holder of the latest may write. */
  epoch: number;
  /** Set while running. */
  worker?: string;
  /** Takeovers since the task last recorded a result. */
  crashes: number;
  /** How many of those crashes came while its own code was running. */
  charges?: number;
  /** No live worker has the task's major version. */
  stranded?: true;
  /**
   * Set if the latest run suspended while its executor may have been awaiting something besides its waits. Its worker
   * clears this once the executor has done nothing for a while. If the worker dies first, the task is replayed at this time.
   */
  recheckAt?: number;
  /** How long a run waits for such work, once an earlier run has suspended too soon. */
  patienceMs?: number;
}

export interface Failure {
  code: string;
  /** Safe for the caller to read. */
  message: string;
  /** The step or wait whose error ended the task. */
  source?: string;
}

export type WaitKind =
  "question" | "auth" | "approval" | "message" | "sleep" | "backoff" | "limit" | "call" | "callback" | "event";

/** Something that a run waits for. Its result goes in the journal under the same name. */
export interface Wait {
  name: string;
  kind: WaitKind;
  since: number;
  expiresAt?: number;
  prompt?: Part[];
  /** The JSON Schema that an answer must fit. */
  schema?: JsonObject;
  /** The role that an operator needs to decide an approval. */
  role?: string;
  /** Set once the question has entered the task's history. */
  messageId?: string;
  /** The secret in a callback's URL. */
  token?: string;
  /** The call that it is part of. */
  call?: string;
  /** The key of the child whose next report it waits for. */
  child?: string;
  /** The outside events that it waits for. */
  event?: { type: string; key?: string; topic: string; lookBackMs?: number };
  notified?: Notified;
}

/** What a wait's `notify` has done so far. */
export interface Notified {
  count: number;
  at?: number;
  /** Those who got a link. */
  people: string[];
  /** Set if the latest notification failed. */
  error?: string;
}

/** Where a task stands in its tenant's outside events. The store keeps how far it has read each topic. */
export interface EventReader {
  /** The name under which the store does so. Default: the task's id. */
  name?: string;
  /** The position after which events count for the task. Default: when it was sent. */
  since?: number;
  /** The events that it has read last, of which the store may not know yet. */
  readings?: EventReading[];
  /** Events that are unread again, since the executor no longer awaited the waits that they closed. */
  returned?: EventPlace[];
}

export interface EventPlace {
  topic: string;
  position: number;
}

export interface EventReading extends EventPlace {
  /** Present if the task passed it over. */
  misfit?: { wait: string; problem: string };
}
