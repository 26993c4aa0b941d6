import { AgentError, hasCode } from "./errors.ts";
import type { Link, TaskEvent } from "./link.ts";
import type { RequestOptions } from "./options.ts";
import { Reconnects } from "./retries.ts";
import { reaches, type Until } from "./states.ts";

/** Each event of a Longhaul task after `cursor`, once and in order, over as many connections as it takes. */
export async function* followByCursor(
  link: Link,
  id: string,
  cursor: number,
  until: Until,
  { signal, headers }: RequestOptions,
): AsyncGenerator<TaskEvent> {
  const reconnects = new Reconnects(link.settings, id);
  for (;;) {
    let wasLetIn = false;
    const events = link.events(
      "subscribeToTask",
      { id },
      {
        signal,
        headers,
        own: { "Last-Event-ID": String(cursor) },
        onOpen(): void {
          wasLetIn = true;
        },
        onHeartbeat: () => reconnects.alive(),
      },
    );
    try {
      let next = await events.next();
      for (; !next.done; next = await events.next()) {
        const { event, cursor: number } = next.value;
        // A snapshot stands for all events up to its number. One comes if a proxy has dropped the header.
        if (number !== undefined && number <= cursor) continue;
        if (number === undefined || (number > cursor + 1 && !("task" in event))) {
          throw new AgentError("NETWORK", `Event ${cursor + 1} is missing from the stream.`);
        }
        cursor = number;
        reconnects.alive();
        yield next.value;
        if (reaches(event, until)) return;
      }
      if (next.value) return;
      throw new AgentError("NETWORK", "The stream closed before the task ended.");
    } catch (error) {
      // A token that ran out in mid-stream. The next request gets a new one, or is refused for good.
      const lapsed = wasLetIn && hasCode(error, "UNAUTHENTICATED");
      await reconnects.after(lapsed ? new AgentError("UNAVAILABLE", error.message) : error, signal);
    } finally {
      await events.return(false);
    }
  }
}
