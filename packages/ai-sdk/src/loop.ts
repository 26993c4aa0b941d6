import { AsyncLocalStorage } from "node:async_hooks";
import type { Context } from "@longhaul/agent";

/** What the model calls and tool calls of one conversation with a model share. It gives each a name that replays. */
export class Loop {
  readonly ctx: Context;
  /** Runs code in the scope where the loop was made. The AI SDK calls back from streams, which can lose it. */
  readonly atHome: <Result>(code: () => Result) => Result = AsyncLocalStorage.snapshot();
  readonly #name: string;
  #modelCalls = 0;
  /** The ids of the tool calls that the model has made, in its order. One that has been named is blanked. */
  readonly #toolCalls: (string | undefined)[] = [];

  constructor(ctx: Context, name: string) {
    this.ctx = ctx;
    this.#name = name;
  }

  nameModelCall(): string {
    return `${this.#name}/model ${++this.#modelCalls}`;
  }

  expectToolCall(id: string): void {
    this.#toolCalls.push(id);
  }

  /** By position, since some providers repeat their ids and others make them thousands of characters long. */
  nameToolCall(tool: string, id: string): string {
    const expected = this.#toolCalls.indexOf(id);
    const index = expected === -1 ? this.#toolCalls.length : expected;
    this.#toolCalls[index] = undefined;
    return `${this.#name}/tool ${index + 1} ${tool}`;
  }
}

export function eitherSignal(signal: AbortSignal, other: AbortSignal | undefined): AbortSignal {
  return other ? AbortSignal.any([signal, other]) : signal;
}
