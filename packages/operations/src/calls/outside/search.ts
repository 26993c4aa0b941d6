import type { RequestOptions } from "@longhaul/client";
import type { Task } from "@longhaul/protocol";
import type { OutsideAgent } from "@longhaul/store";
import type { OutsideChild } from "@longhaul/task";
import { OutsideError } from "../../agents/outside/errors.ts";
import { isoTime } from "../../iso-time.ts";
import type { OutsideClients } from "./clients.ts";

const PAGE_SIZE = 100;
const MOST_PAGES = 10;
/** How far the agent's clock may be behind ours. */
const CLOCK_SKEW_MS = 300_000;

/** After these, the list is worth asking for again. Any other failure means that the agent has none for us. */
const TRANSIENT = ["NETWORK", "TIMEOUT", "UNAVAILABLE", "RATE_LIMITED"];

/** A Longhaul takes any context id, which makes its child easy to find. A2A asks clients not to make one up for others. */
export function contextFor({ profile }: OutsideAgent, { contextId, messageId }: OutsideChild): string | undefined {
  return contextId ?? (profile.isLonghaul ? messageId : undefined);
}

export function hasMessage({ history }: Task, id: string): boolean {
  return history?.some(({ messageId }) => messageId === id) ?? false;
}

/** Looks for the task that a send made whose answer was lost. An agent with no ListTasks has none to find. */
export async function searchForChild(
  clients: OutsideClients,
  agent: OutsideAgent,
  child: OutsideChild,
  call: RequestOptions,
): Promise<string | undefined> {
  const contextId = contextFor(agent, child);
  const statusTimestampAfter = contextId ? undefined : isoTime(child.since - CLOCK_SKEW_MS);
  const filter = { ...call, contextId, statusTimestampAfter, pageSize: PAGE_SIZE };
  try {
    return await clients.useRecordingFailures(agent, async (client) => {
      let pageToken: string | undefined;
      for (let page = 0; page < MOST_PAGES && pageToken !== ""; page++) {
        const { tasks, nextPageToken } = await client.list({ ...filter, pageToken, historyLength: 100 });
        const found = tasks.find((task) => hasMessage(task, child.messageId));
        if (found) return found.id;
        pageToken = nextPageToken;
      }
    });
  } catch (error) {
    if (!(error instanceof OutsideError) || TRANSIENT.includes(error.code)) throw error;
  }
}
