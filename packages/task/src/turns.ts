// A turn is the time for which someone waits on the agent: from when the task is sent, or a person lets it go on, until
// it ends or waits for a person. An agent's declared latency is compared with the length of a turn.
import type { Change } from "./change.ts";
import type { Head } from "./head.ts";
import type { State } from "./machine.ts";

export function isAgentsTurn(state: State): boolean {
  return state === "submitted" || state === "working";
}

/** Whether the task is queued or running, or waits only for something that usually comes soon. */
export function isActive({ state, run, waits }: Head): boolean {
  const goesOnSoon = waits.some(({ kind }) => kind === "backoff" || kind === "limit" || kind === "call");
  return run.phase !== "idle" || (isAgentsTurn(state) && goesOnSoon);
}

/** How long the turn took, if this change ends one. */
export function turnEndedBy({ before, head, now }: Change): number | undefined {
  if (isAgentsTurn(head.state)) return undefined;
  if (before && !isAgentsTurn(before.state)) return undefined;
  return Math.max(0, now - (head.resumedAt ?? head.createdAt));
}
