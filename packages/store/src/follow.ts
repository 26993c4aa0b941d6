import { Packing } from "@longhaul/blobs";
import type { LogEvent } from "@longhaul/lifecycle";
import { A2AError } from "@longhaul/protocol";
import { outlastOutage } from "./connection.ts";
import type { Feed } from "./feed.ts";
import type { Keys } from "./keys.ts";
import type { Lists } from "./lists.ts";
import { taskIsGone } from "./task-reader.ts";

/** A reader that lets more than this pile up reads from the log instead. */
const MAX_BUFFERED_CHARACTERS: number = 256 * 1024;

export interface EventBatch {
  /** The number of the first event. The others follow without a gap. */
  firstId: number;
  events: LogEvent[];
}

interface LogSource {
  lists: Lists;
  keys: Keys;
  feed: Feed;
  /** A notification goes out before any replica has its events. With false, it only says that there is more to read. */
  trustsNotices: boolean;
}

/**
 * Yields every event after `cursor`, once and in order, until `signal` aborts. Notifications only save reads: on any
 * doubt it reads the log. It waits out an outage, since most clients cannot resume a stream that has ended.
 */
export async function* followLog(
  { lists, keys, feed, trustsNotices }: LogSource,
  taskId: string,
  cursor: number,
  signal: AbortSignal,
): AsyncGenerator<EventBatch> {
  let notices: string[] = [];
  let buffered = 0;
  let mustRead = false;
  let wake = (): void => {};
  const onAbort = (): void => wake();

  const stopListening = feed.listen(keys.logChannel(taskId), (notice) => {
    if (notice === undefined || !trustsNotices || buffered > MAX_BUFFERED_CHARACTERS) mustRead = true;
    else {
      notices.push(notice);
      buffered += notice.length;
    }
    wake();
  });
  signal.addEventListener("abort", onAbort);

  const takeNotices = (): LogEvent[] => {
    const events: LogEvent[] = [];
    for (const notice of notices) {
      const [last, ...lines] = notice.split("\n");
      const unseen = Number(last) - cursor - events.length;
      if (last === "removed" || unseen > lines.length || lines.some(Packing.isName)) mustRead = true;
      else if (unseen > 0) for (const line of lines.slice(-unseen)) events.push(JSON.parse(line));
    }
    notices = [];
    buffered = 0;
    return events;
  };

  const readLog = async (): Promise<LogEvent[]> => {
    mustRead = false;
    const page = await outlastOutage(() => lists.page<LogEvent>(taskId, "log", cursor), signal);
    if (page.length === 0) throw taskIsGone(taskId);
    if (page.length < cursor) {
      throw new A2AError(
        "INVALID_PARAMS",
        `The log of task ${taskId} now ends at event ${page.length}, before event ${cursor}.`,
      );
    }
    if (cursor + page.entries.length < page.length) mustRead = true;
    return page.entries;
  };

  try {
    while (!signal.aborted) {
      if (notices.length === 0 && !mustRead) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
        continue;
      }
      const events = notices.length > 0 ? takeNotices() : await readLog();
      cursor += events.length;
      if (events.length > 0) yield { firstId: cursor - events.length + 1, events };
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    stopListening();
    signal.removeEventListener("abort", onAbort);
  }
}
