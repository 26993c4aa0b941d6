import { textOf } from "@longhaul/agent";
import { A2AError, longhaulMetadata, type Message, type Part, replacedBy } from "@longhaul/protocol";
import { cancelTask, digest, isTerminal } from "@longhaul/task";
import type { RequestContext } from "../request-context.ts";
import type { Runtime } from "../runtime.ts";
import { acceptMessage } from "../tasks/accept-message.ts";
import { byCaller, readOwnTask } from "../tasks/own-task.ts";
import { followReply } from "./follow-reply.ts";
import { confirmationIn } from "./items.ts";
import { readTurn, readTurns, type Turn } from "./turns.ts";
import type { ChatRef, ReplyStream, SentAnswer, SentMessage } from "./types.ts";

const isUnfinished = ({ record }: Turn): boolean => !isTerminal(record.head.state);
const has = ({ history }: Turn, id: string): boolean => history.some(({ messageId }) => messageId === id);
const declining = (reason?: string): Part => ({ data: { approved: false, ...(reason && { reason }) } });

/** The question that the turn now shows. */
function questionIn({ record: { head, status } }: Turn): Message | undefined {
  return head.state === "input-required" || head.state === "auth-required" ? status.message : undefined;
}

/** Answers the chat's open question, or else starts a turn. A repeat of a stored message changes nothing. */
export function sendToChat(
  runtime: Runtime,
  context: RequestContext,
  sent: SentMessage,
): Promise<ReplyStream | undefined> {
  const { messageId } = sent.message;
  return followReply(runtime, context, async () => {
    const turns = await readTurns(runtime, context, sent);
    const at = turns.findIndex((turn) => has(turn, messageId));
    const known = turns[at];
    if (known)
      return { turn: sent.redo ? await redo(runtime, context, sent, known, turns.slice(at)) : known, messageId };

    // A new message does not decline an earlier turn's confirmation, which its own buttons can still answer.
    const asking = turns.findLast((turn) => {
      const question = questionIn(turn);
      return question && (turn === turns.at(-1) || !confirmationIn(question));
    });
    const question = asking && questionIn(asking);
    if (!question) return { turn: await accept(runtime, context, sent, sent.message), messageId };
    const decision = confirmationIn(question) ? [declining(textOf(sent.message))] : [];
    const answer = answerTo(question, { ...sent.message, parts: [...decision, ...sent.message.parts] });
    return { turn: await accept(runtime, context, sent, answer), messageId };
  });
}

/** Starts a turn in place of `turn` and those after it. A regenerated message is the stored one, whatever was sent. */
async function redo(
  runtime: Runtime,
  context: RequestContext,
  sent: SentMessage,
  turn: Turn,
  replaced: Turn[],
): Promise<Turn> {
  const [first] = turn.history;
  if (sent.redo === "edit" && turn.history.some((stored) => isResent(sent.message, stored))) return turn;
  if (first?.messageId !== sent.message.messageId) {
    const problem = "That message answered a question, and the task has gone on from there.";
    throw new A2AError("UNSUPPORTED_OPERATION", `${problem} Regenerate or edit the message that began the turn.`);
  }
  const isDoubleClick = sent.redo === "regenerate" && replacedBy(first).length > 0 && isUnfinished(turn);
  if (isDoubleClick) return turn;

  const { links } = runtime.store.files;
  const { messageId, parts, metadata } =
    sent.redo === "edit" ? sent.message : await links.insert(turn.record.head.id, first, context.rootUrl);
  const replaces = replaced.map(({ record }) => record.head.id);
  const successor = await accept(runtime, context, sent, {
    messageId,
    parts,
    metadata: { ...metadata, longhaul: { replaces } },
  });
  await cancelTurns(runtime, context, replaced);
  return successor;
}

/** The AI SDK sends a message again in the same form as an edit. */
function isResent(sent: SentMessage["message"], stored: Message): boolean {
  const files = ({ parts }: Pick<Message, "parts">): string =>
    JSON.stringify(
      parts.flatMap(({ text, data, filename }) => (text === undefined && data === undefined ? [filename] : [])),
    );
  return sent.messageId === stored.messageId && textOf(sent) === textOf(stored) && files(sent) === files(stored);
}

/** Answers one question by its id, and follows what comes of that. One that has an answer already keeps it. */
export function answerInChat(
  runtime: Runtime,
  context: RequestContext,
  sent: SentAnswer,
): Promise<ReplyStream | undefined> {
  const { questionId, parts, after } = sent;
  return followReply(runtime, context, async () => {
    let turn = (await readTurns(runtime, context, sent)).findLast((turn) => has(turn, questionId));
    const at = turn?.history.findIndex(({ messageId }) => messageId === questionId) ?? -1;
    const question = turn?.history[at];
    if (!turn || question?.role !== "ROLE_AGENT" || longhaulMetadata(question).questionId === undefined) {
      throw new A2AError(
        "INVALID_PARAMS",
        `This chat has asked no question with the id ${JSON.stringify(questionId)}.`,
      );
    }
    const isConfirmation = confirmationIn(question) !== undefined;
    const isOpen = turn.record.head.waits.some(({ messageId }) => messageId === questionId);
    if (isOpen && (parts || isConfirmation)) {
      const message = { messageId: `answer-${questionId}`, parts: parts ?? [declining()] };
      turn = await accept(runtime, context, sent, answerTo(question, message));
    } else if (isOpen) {
      await cancelTurns(runtime, context, [turn]);
      turn = await readTurn(runtime, await readOwnTask(runtime, context, turn.record.head.id));
    }
    return { turn, after, messageId: isConfirmation ? questionId : turn.history[at + 1]?.messageId };
  });
}

/** Follows the latest reply that is under way. With `always`, the last reply stands in if there is none. */
export function resumeChat(
  runtime: Runtime,
  context: RequestContext,
  { always, ...chat }: ChatRef & { always?: boolean },
): Promise<ReplyStream | undefined> {
  return followReply(runtime, context, async () => {
    const turns = await readTurns(runtime, context, chat);
    const turn =
      turns.findLast((turn) => isUnfinished(turn) && !questionIn(turn)) ?? (always ? turns.at(-1) : undefined);
    return turn && { turn };
  });
}

/** Cancels every unfinished turn, and gives their ids. */
export async function stopChat(
  runtime: Runtime,
  context: RequestContext,
  chat: ChatRef,
): Promise<{ stopped: string[] }> {
  return { stopped: await cancelTurns(runtime, context, await readTurns(runtime, context, chat)) };
}

/** The latest goes first, since it may be waiting for an earlier one to end. */
async function cancelTurns({ store }: Runtime, context: RequestContext, turns: Turn[]): Promise<string[]> {
  const unfinished = turns.filter(isUnfinished).map(({ record }) => record);
  for (const record of unfinished.toReversed()) {
    await store.tasks.update(record, byCaller(context, "CancelTask"), (change) => {
      if (!isTerminal(change.head.state)) cancelTask(change);
    });
  }
  return unfinished.map(({ head }) => head.id);
}

function answerTo(question: Message, message: SentMessage["message"]): Omit<Message, "role"> {
  const { questionId = null } = longhaulMetadata(question);
  return { ...message, taskId: question.taskId, metadata: { ...message.metadata, longhaul: { questionId } } };
}

/** Two requests that bring the same message at the same time have one effect, also for an agent with `dedupe: false`. */
async function accept(
  runtime: Runtime,
  context: RequestContext,
  { contextId, metadata }: Pick<SentMessage, "contextId" | "metadata">,
  message: Omit<Message, "role">,
): Promise<Turn> {
  const idempotencyKey = digest("chat", message.messageId, ...replacedBy(message));
  const request = { message: { ...message, contextId, role: "ROLE_USER" as const }, metadata };
  return readTurn(runtime, await acceptMessage(runtime, { ...context, idempotencyKey }, request, "streaming"));
}
