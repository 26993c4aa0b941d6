import type { SendMessageRequest, Task } from "@longhaul/protocol";
import { followByCursor } from "./by-cursor.ts";
import { followBySnapshot } from "./by-snapshot.ts";
import { buildRequest, type Content } from "./content.ts";
import { AgentError, hasCode } from "./errors.ts";
import type { Link, TaskEvent } from "./link.ts";
import type { SendOptions } from "./options.ts";
import type { Remote } from "./remote.ts";
import { isAsking, isSettled, reaches, taskIdOf } from "./states.ts";
import { withUploads } from "./upload.ts";

/** Longhaul holds a send for this long at most, which is within what proxies allow. Then the client subscribes. */
const MAX_HOLD_SECONDS = 20;

export type SendMode = "immediate" | "blocking" | "streaming";

interface Opened {
  link: Link;
  first: TaskEvent;
  rest: AsyncGenerator<TaskEvent, boolean>;
  /** The task that the message goes to, as it was before. Only read where the agent's stream may not say. */
  before: Task | undefined;
}

/**
 * Sends a message, and gives events until its task has settled. The message is sent again only while no event has
 * come; from then on it is the task that is followed.
 */
export async function* sendEvents(
  remote: Remote,
  content: Content,
  options: SendOptions,
  mode: SendMode,
  onEarlier: (task: Task) => void,
): AsyncGenerator<TaskEvent> {
  const request = await buildRequest(await withUploads(remote, content, options), options);
  const { link, first, rest, before } = await remote.call(
    options,
    (link) => open(link, request, options, mode),
    // Another agent may be at work on the message, and need not know it when it comes again.
    (error, { endpoint }) => endpoint.isLonghaul || !hasCode(error, "TIMEOUT", "INTERNAL"),
  );
  const id = request.message.taskId ?? taskIdOf(first.event);
  let last = first;
  let hasBroken = false;
  try {
    const isDirect = "message" in first.event;
    if (before && !isDirect) onEarlier(before);
    // Other agents open the stream of an answer with the task as it was, question and all. That is no news.
    if (!(before && "task" in first.event && reaches(first.event, isAsking))) {
      yield first;
      if (mode === "immediate" || isDirect || reaches(first.event, isSettled)) return;
    }
    for await (last of rest) {
      yield last;
      if (reaches(last.event, isSettled)) return;
    }
  } catch (error) {
    if (!(error instanceof AgentError && (error.retryable || error.code === "UNAUTHENTICATED"))) throw error;
    hasBroken = true;
  } finally {
    await rest.return(false);
  }

  if (id === undefined) return;
  const call = { signal: options.signal, headers: options.headers };
  if (last.cursor !== undefined) return yield* followByCursor(link, id, last.cursor, isSettled, call);
  // An agent that has not got round to the answer still shows the question.
  const answered = hasBroken && before?.status.timestamp ? before : undefined;
  const isLast = ({ status }: Task): boolean =>
    isSettled(status.state) && JSON.stringify(status) !== JSON.stringify(answered?.status);
  yield* followBySnapshot(link, id, isLast, call, answered);
}

async function open(link: Link, request: SendMessageRequest, options: SendOptions, mode: SendMode): Promise<Opened> {
  const { isLonghaul, streams } = link.endpoint;
  const { signal, headers } = options;
  const { taskId: id, messageId } = request.message;
  // Elsewhere a blocking send that breaks leaves no task id to go on with, so a stream stands in for it.
  const streaming = streams && (mode === "streaming" || (mode === "blocking" && !isLonghaul));
  const before = id && streaming && !isLonghaul ? await link.task("getTask", { id }, { signal, headers }) : undefined;

  const holdSeconds = Math.min(MAX_HOLD_SECONDS, link.settings.timeoutMs / 2000);
  const own = {
    // A key works on agents with `dedupe: false` too. A caller's own message id keeps its own meaning.
    "Idempotency-Key": options.idempotencyKey ?? (isLonghaul && !options.messageId ? messageId : undefined),
    Prefer: isLonghaul && mode === "blocking" ? `wait=${holdSeconds}` : undefined,
  };
  const rest = link.events(
    streaming ? "sendStreamingMessage" : "sendMessage",
    { ...request, configuration: { ...request.configuration, returnImmediately: mode === "immediate" || undefined } },
    { signal, headers, own, patient: !isLonghaul && mode !== "immediate" },
  );
  const first = await rest.next();
  if (first.done) throw new AgentError("NETWORK", "The stream closed before its first event.");
  return { link, first: first.value, rest, before };
}
