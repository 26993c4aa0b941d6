import { A2AError, type Message, merge } from "@longhaul/protocol";
import type { Change } from "./change.ts";
import type { Head, Wait } from "./head.ts";
import { isTerminal } from "./machine.ts";
import { countUnread, isForCaller, settle } from "./status.ts";
import { closeWaits, handOutMail } from "./waits.ts";

const MAX_UNREAD_MESSAGES = 1000;

/** The open question with this id or, with no id, the oldest. Undefined if no id is given and none is open. */
export function findQuestion(head: Head, questionId: string | undefined): Wait | undefined {
  refuseIfFinished(head);
  const open = head.waits.filter(isForCaller);
  if (questionId === undefined) return open[0];
  const question = open.find(({ name }) => name === questionId);
  if (question) return question;
  const current = open[0] ? `The task now asks ${JSON.stringify(open[0].name)}.` : "It was answered, or it timed out.";
  throw refusal(head, `The question ${JSON.stringify(questionId)} is not open. ${current}`);
}

export function answerQuestion(change: Change, question: Wait, answer: Message): void {
  const { actor } = change.cause;
  const by = actor.type === "link" ? { by: actor.id } : {};
  closeWaits(change, [question], { type: "answer", message: addToHistory(change, answer), ...by });
  settle(change);
}

export function deliverToInbox(change: Change, message: Message): void {
  const { head } = change;
  refuseIfFinished(head);
  if (!head.inbox) throw refusal(head, `Task ${head.id} is ${head.state}, and is not waiting for a message.`);
  if (countUnread(head) >= MAX_UNREAD_MESSAGES) {
    const problem = `Task ${head.id} has ${MAX_UNREAD_MESSAGES} unread messages. Send again once it has read some.`;
    throw new A2AError("RATE_LIMITED", problem, { retryAfterSeconds: 1 });
  }
  change.set({ inbox: { ...head.inbox, received: head.inbox.received + 1 } });
  change.record({ type: "mail", message: addToHistory(change, message) });
  handOutMail(change);
}

function addToHistory(change: Change, message: Message): Message {
  const stored = merge(message, { taskId: change.head.id, contextId: change.head.contextId });
  change.history.push(stored);
  return stored;
}

function refuseIfFinished(head: Head): void {
  if (!isTerminal(head.state)) return;
  throw refusal(head, `Task ${head.id} is ${head.state}. To go on, send a message with its contextId and no taskId.`);
}

function refusal(head: Head, problem: string): A2AError {
  return new A2AError("UNSUPPORTED_OPERATION", problem, { metadata: { taskId: head.id } });
}
