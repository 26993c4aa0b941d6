import type { ChatMessage, Item, Reply } from "@longhaul/operations";
import { type AgentMessage, messageOfItem, type ThreadMessage, threadOf } from "./messages.ts";

export interface AgUiEvent {
  type: string;
  [field: string]: unknown;
}

/** The client keeps the order of the messages that it has, and puts the others last. So it may have to drop its own first. */
function snapshots(messages: ThreadMessage[], known: { id: string }[]): AgUiEvent[] {
  // The client sends no activities, so `known` has none.
  const places = new Map(messages.filter(({ role }) => role !== "activity").map(({ id }, at) => [id, at]));
  const isInOrder = known.flatMap(({ id }) => places.get(id) ?? []).every((place, at) => place === at);
  // It drops its reasoning and its activities only for a snapshot that has some, so one of each is a placeholder.
  const placeholders = ["reasoning", "activity"].flatMap((role) => {
    const one = messages.find((message) => message.role === role);
    return one ? { ...one, id: role } : [];
  });
  return [...(isInOrder ? [] : [placeholders]), messages].map((list) => ({
    type: "MESSAGES_SNAPSHOT",
    messages: list,
  }));
}

/** Turns the items of one reply into events, and remembers what its reader has. */
export class EventWriter {
  readonly #thread: ChatMessage[];
  readonly #reply: Reply;
  /** The text or reasoning that each origin has open. */
  readonly #open: Map<string, AgentMessage> = new Map();
  readonly #sent: Map<string, AgentMessage> = new Map();

  constructor(thread: ChatMessage[], reply: Reply) {
    this.#thread = thread;
    this.#reply = reply;
  }

  /** Gives a reader the thread, with these items as the reply's. `known` is what it has. */
  restart(items: Item[], known?: { id: string }[]): AgUiEvent[] {
    const reply = { ...this.#reply, items };
    const messages = threadOf(this.#thread.map((message) => (message.id === reply.id ? reply : message)));
    // The client keeps its own reasoning through a snapshot that has none.
    if (!messages.some(({ role }) => role === "reasoning")) {
      for (const { id, role } of this.#sent.values())
        if (role === "reasoning") messages.push({ id, role, content: "" });
    }
    this.#sent.clear();
    for (const item of items) {
      const message = messageOfItem(reply, item);
      if (message) this.#sent.set(message.id, message);
    }
    return [...this.end(), ...snapshots(messages, known ?? [])];
  }

  write(item: Item): AgUiEvent[] {
    const message = messageOfItem(this.#reply, item);
    if (!message) return [];
    const open = this.#open.get(item.origin);
    const before = open && open.id !== message.id ? this.#close(item.origin) : [];
    const events = this.#eventsOf(message, item.origin);
    this.#sent.set(message.id, message);
    return [...before, ...events];
  }

  end(): AgUiEvent[] {
    return [...this.#open.keys()].flatMap((origin) => this.#close(origin));
  }

  #eventsOf(message: AgentMessage, origin: string): AgUiEvent[] {
    const { id: messageId, role } = message;
    if ("toolCalls" in message) {
      if (this.#sent.has(messageId)) return [];
      const [{ id: toolCallId, function: call }] = message.toolCalls;
      return [
        { type: "TOOL_CALL_START", toolCallId, toolCallName: call.name, parentMessageId: messageId },
        { type: "TOOL_CALL_ARGS", toolCallId, delta: call.arguments },
        { type: "TOOL_CALL_END", toolCallId },
      ];
    }
    const { content } = message;
    if (message.role === "tool")
      return [{ type: "TOOL_CALL_RESULT", messageId, toolCallId: message.toolCallId, content, role }];
    if (message.role === "activity")
      return [{ type: "ACTIVITY_SNAPSHOT", messageId, activityType: message.activityType, content }];

    const kind = role === "reasoning" ? "REASONING" : "TEXT";
    const span = role === "reasoning" ? [{ type: "REASONING_START", messageId }] : [];
    const start = this.#open.has(origin) ? [] : [...span, { type: `${kind}_MESSAGE_START`, messageId, role }];
    this.#open.set(origin, message);
    return [...start, { type: `${kind}_MESSAGE_CONTENT`, messageId, delta: content }];
  }

  #close(origin: string): AgUiEvent[] {
    const { id: messageId, role } = this.#open.get(origin) ?? {};
    this.#open.delete(origin);
    const types = role === "reasoning" ? ["REASONING_MESSAGE_END", "REASONING_END"] : ["TEXT_MESSAGE_END"];
    return types.map((type) => ({ type, messageId }));
  }
}
