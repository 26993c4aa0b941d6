import type { Head, ParentLink, RequestDetails } from "@longhaul/lifecycle";
import type { JsonObject, Message, Task } from "@longhaul/protocol";
import type { Route } from "./routing.ts";

/** A message from a task to its child: the first, or with a `taskId` an answer. Sending it again changes nothing. */
export interface Sending {
  parent: Head;
  /** What the parent itself was sent with. */
  details: RequestDetails;
  link: ParentLink;
  route: Route;
  /** The ids that a child in this installation gets. */
  ids: { id: string; contextId: string };
  message: Message;
  /** Which of the step's attempts this is, from 1. */
  attempt: number;
  /** When the call times out. */
  expiresAt?: number;
  signal: AbortSignal;
}

export type Delivery =
  | { taskId: string }
  /** `tooLate` is for an answer to a question that is no longer open. */
  | { refusal: string; tooLate: boolean }
  // Only an outside agent gives the rest.
  | { reply: Message }
  | { ended: Task }
  | { oversized: true }
  | { expired: true };

/** The request's metadata. */
export function callMetadata({ parent, route }: Sending, more: JsonObject = {}): JsonObject {
  return {
    ...(route.skill !== undefined && { skill: route.skill }),
    longhaul: { callDepth: (parent.depth ?? 0) + 1, ...more },
  };
}
