import { jsonSize, type Part, toJsonValue, typedPart } from "@longhaul/protocol";

/** The most characters of a tool's input or result that are shown. */
const MAX_SHOWN_SIZE = 500_000;
const REASONING_PAUSE_MS = 100;

/** What callers see of a model's work beside its text. Each can hold secrets, so none is shown by default. */
export interface ShownModelDetails {
  reasoning?: boolean;
  /** The calls of all tools or of the named ones, with their inputs and results. */
  tools?: boolean | string[];
  sources?: boolean;
  /** The files that the model makes. */
  files?: boolean;
}

export interface ShownCall {
  toolCallId: string;
  toolName: string;
  input: unknown;
}

export function showsTool({ tools }: ShownModelDetails, toolName: string): boolean {
  return Array.isArray(tools) ? tools.includes(toolName) : tools === true;
}

export function callPart({ input, ...call }: ShownCall): Part {
  return typedPart({ type: "tool-call", ...call, input: showable(input) });
}

export function resultPart(toolCallId: string, output: unknown): Part {
  return typedPart({ type: "tool-result", toolCallId, output: showable(output) });
}

/** An error's message is for the model and for operators. It may name a host, or quote an operator's note. */
export function failurePart(toolCallId: string): Part {
  return typedPart({ type: "tool-result", toolCallId, error: "The call did not succeed." });
}

/** A tool must not fail, and run again, because JSON cannot show its result. */
function showable(value: unknown): unknown {
  try {
    const json = toJsonValue(value);
    return jsonSize(json) > MAX_SHOWN_SIZE ? "This is too large to show." : json;
  } catch (error) {
    if (error instanceof TypeError) return null;
    throw error;
  }
}

/** Joins the tokens of a model's reasoning. Unlike text, each write of it stays a part of its own in the artifact. */
export class ReasoningWriter {
  readonly #write: (part: Part) => Promise<void>;
  #unwritten = "";
  #writtenAt = -Infinity;

  constructor(write: (part: Part) => Promise<void>) {
    this.#write = write;
  }

  async add(text: string): Promise<void> {
    this.#unwritten += text;
    if (performance.now() - this.#writtenAt >= REASONING_PAUSE_MS) await this.flush();
  }

  async flush(): Promise<void> {
    const text = this.#unwritten;
    if (text === "") return;
    this.#unwritten = "";
    this.#writtenAt = performance.now();
    await this.#write(typedPart({ type: "reasoning", text }));
  }
}
