import type { OutboundRequest } from "@longhaul/agent";
import type { CheckedEvent, Message, Part, StepLimitManifest, Task } from "@longhaul/protocol";
import type {
  AgentVersion,
  Cause,
  Change,
  Delivery,
  DetachedSending,
  Head,
  JournalEntry,
  LogEvent,
  Sending,
  Target,
  TaskVersion,
} from "@longhaul/task";

/** What a run starts from. */
export interface Past {
  version: TaskVersion;
  /** The first one. */
  message: Message;
  journal: JournalEntry[];
  /** From the index `logStart` on. It has the latest fold, and all events of the task's present generation. */
  log: LogEvent[];
  logStart: number;
}

/** An index in each of a task's journal and log. */
export interface Position {
  journal: number;
  log: number;
}

/** What is recorded before a child task is sent. The ids make every later attempt find the same child. */
export type CallPlan = Pick<Sending, "route" | "ids">;

/** The task as it is now, with the entries and events that a run has not read yet. */
export type News = Pick<Past, "version" | "journal" | "log">;

/**
 * All that one run needs from outside. The worker supplies it. A method that takes a signal keeps trying through an
 * outage, until that signal aborts. It throws a `FatalError` for what no retry can mend, such as a missing file.
 */
export interface RunHost {
  /** The time that all processes share, in milliseconds since 1970. */
  now(): number;
  /** Undefined if the task has been erased. */
  load(signal: AbortSignal): Promise<Past | undefined>;
  /** The task as it is now, with its journal and log from these indexes on. Undefined if it has been erased. */
  refresh(from: Position, signal: AbortSignal): Promise<News | undefined>;
  /** Stores all of the change or none. Undefined if the task is no longer at `revision`. */
  commit(change: Change, revision: string, signal: AbortSignal): Promise<TaskVersion | undefined>;
  /** For when the run is over: decides and commits in the background, again after a conflict, and never through an outage. */
  updateLater(known: TaskVersion, cause: Cause, decide: (change: Change) => void): void;

  /** False while a process of the first release may read what the run stores. */
  isUpgraded(): boolean;
  /** The version of the agent that a new task would get. Undefined if that version lacks the task's skill. */
  newestVersion(): AgentVersion | undefined;
  /** Those of these tasks that belong to the task's owner. */
  readTasks(ids: string[], signal: AbortSignal): Promise<Task[]>;
  /** The latest tasks before this one in its conversation, oldest first. */
  readTurns(limit: number, signal: AbortSignal): Promise<Task[]>;
  /** The journal of one of those turns. */
  readJournal(taskId: string, signal: AbortSignal): Promise<JournalEntry[]>;
  hasActiveTurn(side: "earlier" | "later", signal: AbortSignal): Promise<boolean>;
  readValue(key: string, signal: AbortSignal): Promise<string | undefined>;
  /** The gateway's public URL. `purpose` starts the sentence that says why it is needed, if it is not known. */
  gatewayUrl(purpose: string, signal: AbortSignal): Promise<string>;

  openFile(part: Part, signal: AbortSignal): Promise<StoredFile>;
  /** Throws an `A2AError` with the reason REQUEST_TOO_LARGE if the file is over the limit. */
  writeFile(chunks: AsyncIterable<Uint8Array>, signal: AbortSignal): Promise<StoredFile>;

  /** `onTurn` is called when it may be worth asking the source again. */
  openLimit(name: string, limit: StepLimitManifest, onTurn: () => void): PermitSource;

  /** Chooses the agent for a call, and the ids that its task gets. Throws if no agent can take the call. */
  route(target: Target, contextId: string | undefined, signal: AbortSignal): Promise<CallPlan>;
  /** Stores an outside event for the task's tenant. One whose id is kept already changes nothing. */
  emit(event: CheckedEvent & { id: string }, signal: AbortSignal): Promise<void>;
  /** Throws if the agent cannot be reached. */
  send(sending: Sending | DetachedSending): Promise<Delivery>;
  /** Refuses the destinations that the installation does not allow. */
  fetch(url: string | URL, init: OutboundRequest): Promise<Response>;
  /** For a clean-up: what a dry replay of the ended task needs. Undefined if that has been erased. */
  endedTask(signal: AbortSignal): Promise<{ head: Head; host: RunHost } | undefined>;
}

export interface StoredFile {
  /** What a part holds to refer to it. */
  url: string;
  size: number;
  read(start?: number, end?: number): AsyncIterable<Uint8Array>;
  link(gatewayUrl: string, label: Pick<Part, "filename" | "mediaType">, expiresAt?: number): Promise<string>;
  /** Removes it in the background. If that fails, it is removed with its task. */
  discard(): void;
}

/** Lets one attempt start. Call it when that attempt has ended. */
export type Permit = () => void;

export interface Grant {
  permits: Permit[];
  /** When to ask again. Undefined if the source will call `onTurn`. */
  waitMs?: number;
  /** The wait is likely to be long. */
  farBack?: boolean;
}

/** Where a run gets its permits under one limit. */
export interface PermitSource {
  /** Whether an attempt of this run will bring a permit back. */
  isHolding(): boolean;
  take(most: number, signal: AbortSignal): Promise<Grant>;
  /** The run wants no more for now. `wasWaiting` says that it had asked for more than it got. */
  rest(wasWaiting: boolean): void;
  close(): void;
}
