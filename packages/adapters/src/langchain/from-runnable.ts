import { AsyncLocalStorage } from "node:async_hooks";
import { BaseMessage } from "@langchain/core/messages";
import { mergeConfigs, type RunnableConfig } from "@langchain/core/runnables";
import { type Context, FatalError, type Skill } from "@longhaul/agent";
import { isRecord } from "@longhaul/protocol";
import type { ShownModelDetails } from "../shown.ts";
import type { GraphApprovalOptions } from "./approval-options.ts";
import { messagesOf } from "./messages.ts";
import { ShowListener } from "./show-listener.ts";
import { UsageListener } from "./usage.ts";

const RESULT = "result";
/** Where `createAgent` and `createReactAgent` call their model. */
const MODEL_NODES = { model_request: RESULT, agent: RESULT };

/** A Runnable, or an agent from `createAgent`. */
interface Invokable {
  invoke(input: unknown, config?: RunnableConfig): Promise<unknown>;
  stream(input: unknown, config?: RunnableConfig): Promise<AsyncIterable<unknown>>;
}

export interface RunnableOptions<Input = unknown> extends Omit<Skill<Input>, "run"> {
  /**
   * Makes the runnable's input. By default that is the skill's `input` if it has one, else the conversation for an agent,
   * a graph or a chat model, else the message's text.
   */
  toInput?(ctx: Context, input: Input): unknown;
  /** What the caller sees beside the text, in the artifact `activity`. Default: nothing. */
  show?: ShownModelDetails;
  approval?: GraphApprovalOptions;
  /** Passed on to LangChain. */
  config?: Pick<
    RunnableConfig,
    "callbacks" | "configurable" | "maxConcurrency" | "metadata" | "recursionLimit" | "tags"
  >;
}

function isGraph(runnable: object): boolean {
  return "lg_is_pregel" in runnable || ("graph" in runnable && isRecord(runnable.graph) && isGraph(runnable.graph));
}

function isChatModel(runnable: object): boolean {
  const inner = "bound" in runnable ? runnable.bound : undefined;
  return "bindTools" in runnable || (isRecord(inner) && isChatModel(inner));
}

function textOfChunk(chunk: unknown): string {
  if (typeof chunk === "string") return chunk;
  if (BaseMessage.isInstance(chunk)) return chunk.text;
  // Some runnables stream data in parts, and others as ever fuller wholes. Nothing says which.
  throw new FatalError("The runnable gives data and not text, so its skill needs an `output` schema.", {
    code: "agent_misuse",
  });
}

async function defaultInput(ctx: Context, runnable: Invokable): Promise<unknown> {
  if (isGraph(runnable)) return { messages: await messagesOf(ctx) };
  return isChatModel(runnable) ? messagesOf(ctx) : ctx.text;
}

function runChain(
  ctx: Context,
  chain: Invokable,
  input: unknown,
  { config, output, show }: RunnableOptions,
): Promise<unknown> {
  return ctx.step("run", async ({ signal }) => {
    const inStep = AsyncLocalStorage.snapshot();
    const shown = show ? [new ShowListener(ctx, show, () => inStep)] : [];
    const merged = mergeConfigs(config, { signal, callbacks: [new UsageListener(ctx, signal), ...shown] });
    if (output) return chain.invoke(input, merged);

    const artifact = ctx.artifact(RESULT);
    for await (const chunk of await chain.stream(input, merged)) {
      const text = textOfChunk(chunk);
      if (text !== "") await artifact.write(text);
    }
    return artifact.end("");
  });
}

async function runAgent(
  ctx: Context,
  graph: Invokable,
  input: unknown,
  { config, output, show, approval }: RunnableOptions,
): Promise<unknown> {
  // LangGraph is installed wherever there is a graph, but this entry must load without it.
  const { GraphRun } = await import("./graph/graph-run.ts");
  return ctx.scope("run", async () => {
    const run = new GraphRun(ctx, graph, { config, show, approval, stream: output ? {} : MODEL_NODES });
    const state = await run.run(input);
    if (!isRecord(state)) return state;
    if (output) return state.structuredResponse ?? state;

    const last: unknown = Array.isArray(state.messages) ? state.messages.at(-1) : undefined;
    const answer = BaseMessage.isInstance(last) ? last.text : textOfChunk(state);
    // Middleware may have changed the model's text, or the last message may be a tool's.
    return ctx.step("#answer/end", async () => {
      if (run.streamed(RESULT) !== answer) await ctx.artifact(RESULT).end(answer, { replace: true });
    });
  });
}

/**
 * Makes a skill of a Runnable, an agent or a graph. Its text streams to the artifact `result`; with an `output` schema,
 * its data is the result. An agent or a graph resumes node by node. Any other runnable is one step.
 *
 * The text of an agent or a graph is its last message. Its data is its `structuredResponse`, or else its state.
 *
 * @example
 * const summarise = fromRunnable(prompt.pipe(model), { description: "Summarise", toInput: ({ text }) => ({ text }) });
 */
export function fromRunnable<Input = unknown>(runnable: Invokable, options: RunnableOptions<Input>): Skill<Input> {
  if (typeof runnable?.invoke !== "function") {
    throw new TypeError("fromRunnable needs a Runnable or an agent. For a StateGraph, pass graph.compile().");
  }
  const { toInput, config: _config, show: _show, approval: _approval, ...skill } = options;
  return {
    ...skill,
    async run(ctx, given): Promise<unknown> {
      const input = await (toInput ? toInput(ctx, given) : skill.input ? given : defaultInput(ctx, runnable));
      return (isGraph(runnable) ? runAgent : runChain)(ctx, runnable, input, options);
    },
  };
}
