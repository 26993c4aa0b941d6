import type { Item } from "@longhaul/operations";

/** A chunk of the AI SDK's UI message stream. */
export interface Chunk {
  type: string;
  [field: string]: unknown;
}

/** AI SDK 6 stops with an error at this chunk, and quotes it. */
const RESET: Chunk = { type: "reset-step", note: "Output was withdrawn. On AI SDK 6, call resumeStream() in onError." };
const TOO_FAR_BACK: Chunk = {
  type: "error",
  errorText: "Output was withdrawn. Call resumeStream() to get what stands.",
};

/** It keeps the client from calling `onToolCall`, and from sending the results back. */
export const RUN_BY_SERVER = { providerExecuted: true };

/** For an item that is the same as a chunk and as a message's part. */
export function wholePartOf(item: Extract<Item, { type: "source" | "file" | "data" }>): Chunk {
  if (item.type === "data") return { type: "data-json", data: item.data };
  if (item.type === "file") return { type: "file", url: item.url, mediaType: item.mediaType };
  const { id: sourceId, url, title } = item;
  return url === undefined
    ? { type: "source-document", sourceId, mediaType: "text/plain", title: title ?? "" }
    : { type: "source-url", sourceId, url, title };
}

/** Turns the items of one reply into chunks, and remembers what its reader has. */
export class ChunkWriter {
  /** The text or reasoning that each origin has open. */
  readonly #open: Map<string, Item> = new Map();
  /** The chunk that began each tool call. */
  readonly #calls: Map<string, Chunk> = new Map();
  #steps = 0;

  write(item: Item): Chunk[] {
    const open = this.#open.get(item.origin);
    const before = open && open.id !== item.id ? this.#close([open]) : [];
    return [...before, ...this.#chunksOf(item)];
  }

  end(): Chunk[] {
    return this.#close([...this.#open.values()]);
  }

  /** Gives a reader the items that stand, in place of those that it has. It can take back only its latest step. */
  rewrite(items: Item[], from: number): Chunk[] {
    const steps = this.#steps;
    this.#open.clear();
    this.#calls.clear();
    this.#steps = 0;
    const kept = items.slice(0, from).flatMap((item) => this.write(item));
    if (this.#steps < steps) return [TOO_FAR_BACK];
    const step = kept.slice(kept.findLastIndex(({ type }) => type === "start-step") + 1);
    return [RESET, ...step, ...items.slice(from).flatMap((item) => this.write(item))];
  }

  #chunksOf(item: Item): Chunk[] {
    switch (item.type) {
      case "text":
      case "reasoning": {
        const { type, id, text: delta, origin } = item;
        const start = this.#open.has(origin) ? [] : [{ type: `${type}-start`, id }];
        this.#open.set(origin, item);
        return [...start, { type: `${type}-delta`, id, delta }];
      }
      case "tool-call":
        return this.#begin(item);
      case "tool-confirmation": {
        const { toolCallId, questionId: approvalId } = item;
        const call = this.#begin(item);
        // The client sends a decision only once no other call of the same step is still running.
        const step = call.length > 0 ? [{ type: "start-step" }] : [];
        this.#steps += step.length;
        return [...this.end(), ...step, ...call, { type: "tool-approval-request", approvalId, toolCallId }];
      }
      case "tool-decision": {
        const call = this.#calls.get(item.toolCallId);
        return call && item.approved ? [call] : [{ type: "tool-output-denied", toolCallId: item.toolCallId }];
      }
      case "tool-result": {
        const { toolCallId, output = null, error: errorText, declined } = item;
        if (!this.#calls.has(toolCallId)) return [];
        if (declined) return [{ type: "tool-output-denied", toolCallId }];
        if (errorText !== undefined) return [{ type: "tool-output-error", toolCallId, errorText }];
        return [{ type: "tool-output-available", toolCallId, output }];
      }
      default:
        return [wholePartOf(item)];
    }
  }

  #begin({ toolCallId, toolName, input = {} }: Extract<Item, { toolName: string }>): Chunk[] {
    if (this.#calls.has(toolCallId)) return [];
    const chunk = { type: "tool-input-available", toolCallId, toolName, input, ...RUN_BY_SERVER };
    this.#calls.set(toolCallId, chunk);
    return [chunk];
  }

  #close(texts: Item[]): Chunk[] {
    for (const { origin } of texts) this.#open.delete(origin);
    return texts.map(({ type, id }) => ({ type: `${type}-end`, id }));
  }
}
