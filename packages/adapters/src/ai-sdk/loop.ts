import { AsyncLocalStorage } from "node:async_hooks";
import { type AdapterHooks, adapterHooks, type Context } from "@longhaul/agent";
import type { ToolSet } from "ai";
import type { ShownModelDetails } from "../shown.ts";
import { modelStepName, toolStepName } from "./history/records.ts";
import { Policy, type ToolApproval } from "./policy.ts";

const MAX_SHOWN_ID_LENGTH = 100;

export interface LoopOptions {
  tools: ToolSet | undefined;
  toolApproval: ToolApproval | undefined;
  artifact: string | false;
  show: ShownModelDetails;
  hasHistory: boolean;
}

/** What the model calls and tool calls of one conversation with a model share. It gives each a name that replays. */
export class Loop {
  readonly ctx: Context;
  readonly hooks: AdapterHooks;
  readonly policy: Policy;
  readonly name: string;
  readonly tools: ToolSet | undefined;
  readonly artifact: string | false;
  readonly show: ShownModelDetails;
  /** Whether the first release recorded the model's latest response. */
  isFromFirstRelease = false;
  /** Runs code in the scope where the loop was made. The AI SDK calls back from streams, which can lose it. */
  readonly inLoopScope: <Result>(code: () => Result) => Result = AsyncLocalStorage.snapshot();
  readonly #hasHistory: boolean;
  readonly #shownIds: Set<string> = new Set();
  #modelCalls = 0;
  /** The ids of the tool calls that the model has made, in its order. One that has been named is blanked. */
  readonly #toolCalls: (string | undefined)[] = [];
  /** How many inputs each tool's schema has been given. */
  readonly #inputs: Map<string, number> = new Map();

  constructor(ctx: Context, name: string, { tools, toolApproval, artifact, show, hasHistory }: LoopOptions) {
    this.ctx = ctx;
    this.hooks = adapterHooks(ctx);
    this.policy = new Policy(this.hooks, toolApproval, tools);
    this.name = name;
    this.tools = tools;
    this.artifact = artifact;
    this.show = show;
    this.#hasHistory = hasHistory;
  }

  nameModelCall(): string {
    return modelStepName(this.name, ++this.#modelCalls);
  }

  /** The SDK does not tell a schema which call it checks. The `#` marks a step that the author did not ask for. */
  nameInput(tool: string): string {
    const count = (this.#inputs.get(tool) ?? 0) + 1;
    this.#inputs.set(tool, count);
    return `${this.name}/#input ${count} ${tool}`;
  }

  expectToolCall(id: string): void {
    this.#toolCalls.push(id);
  }

  /** By position, since some providers repeat their ids and others make them thousands of characters long. */
  nameToolCall(tool: string, id: string): string {
    const expected = this.#toolCalls.indexOf(id);
    const index = expected === -1 ? this.#toolCalls.length : expected;
    this.#toolCalls[index] = undefined;
    return toolStepName(this.name, index + 1, tool);
  }

  /** The provider's id of a call, made short and unique in this loop. */
  shownId(id: string): string {
    const short = id.slice(0, MAX_SHOWN_ID_LENGTH) || "call";
    const unique = this.#shownIds.has(short) ? `${short}-${this.#shownIds.size}` : short;
    this.#shownIds.add(unique);
    return unique;
  }

  /** Records something about a tool call for later turns. */
  async note(call: string, label: string, value?: unknown): Promise<void> {
    if (this.#hasHistory) await this.ctx.step(`${call}/${label}`, () => value);
  }
}

export function eitherSignal(signal: AbortSignal, other: AbortSignal | undefined): AbortSignal {
  return other ? AbortSignal.any([signal, other]) : signal;
}
