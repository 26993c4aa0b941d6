import type { RequestReport } from "@longhaul/infra";
import type { AgentManifest, StreamResponse } from "@longhaul/protocol";
import type { ParentLink, TraceContext } from "@longhaul/task";
import type { Identity } from "./auth/identity.ts";

/** What a door knows of a request beside its body. */
export interface RequestContext {
  /** Undefined means the default agent. */
  agent: string | undefined;
  caller: Identity;
  protocolVersion: "1.0" | "0.3";
  /** Aborts when the caller is gone. That ends the waiting, never the task. */
  signal: AbortSignal;
  /** Where the caller reaches this server, for links to files. Default: the gateway's published address. */
  rootUrl?: string;
  idempotencyKey?: string;
  /** The cursor as it was sent. The operation checks it. */
  lastEventId?: string;
  /** The longest that a blocking send may block. */
  waitSeconds?: number;
  /** The extension URIs that the caller asked for. */
  extensions: string[];
  /** The parent of a new task's spans. */
  trace?: TraceContext;
  /** Is told which agent and task the request turns out to be about. */
  report?: RequestReport;
  /** An earlier operation of the same request has been charged to the rate limit. */
  isCharged?: boolean;
  /** Set when a task of this installation calls. It has chosen the agent's version, and the ids of a new task. */
  fromTask?: { parent?: ParentLink; agent: AgentManifest; ids: { id: string; contextId: string } };
  /** Set when a schedule or an event starts the task. Unlike a task's call, that is new work, which the caps can turn away. */
  fromTrigger?: { agent: AgentManifest; ids: { id: string; contextId: string }; eventsAfter?: number };
}

/** What an operator's operation needs of its request. */
export type OperatorContext = Pick<RequestContext, "caller" | "signal" | "rootUrl" | "idempotencyKey">;

/** Whoever follows a task: its caller, or an operator. */
export type Reader = Pick<RequestContext, "caller" | "signal" | "rootUrl">;

/** Someone who has a callback's URL, or a link to a file or a decision, and no credential. */
export interface UrlHolder {
  method: "callback" | "link";
  address?: string;
}

export interface NumberedEvent {
  /** The event's number. For a snapshot, that of the last event in it. */
  id: number;
  event: StreamResponse;
  /** The stream ends after this event. */
  final: boolean;
  /** One object for all of this process's readers that get this very event, so that they can share its encoding. */
  shared?: object;
}

/**
 * Batches of events, in order. Nothing is read ahead: a batch is fetched when it is pulled, so a slow reader holds one
 * batch at most. It ends after a final event or when the request's signal aborts, and throws an `A2AError` if it must end
 * early. It holds no resource until it is first pulled.
 */
export type EventStream = AsyncIterable<NumberedEvent[]>;
