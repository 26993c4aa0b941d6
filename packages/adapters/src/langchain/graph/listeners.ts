import { AsyncLocalStorage } from "node:async_hooks";
import { BaseCallbackHandler, type BaseCallbackHandlerInput } from "@langchain/core/callbacks/base";
import type { LLMResult } from "@langchain/core/outputs";
import { isGraphBubbleUp, isGraphInterrupt } from "@langchain/langgraph";
import type { ArtifactWriter, Context } from "@longhaul/agent";
import { z } from "zod";
import type { ShownModelDetails } from "../../shown.ts";
import { isUnstreamed, ShowListener } from "../show-listener.ts";
import { answerOf, UsageListener } from "../usage.ts";
import { markSource } from "./answers.ts";
import { contextOfNode, inStepOf } from "./context-of-node.ts";
import type { NodeRun } from "./node-run.ts";
import type { Nodes } from "./nodes.ts";

const positionSchema = z.object({ langgraph_node: z.string(), langgraph_checkpoint_ns: z.string() });

/** LangChain then holds the node or the model back until a handler has resolved, and passes its errors on. */
export const BLOCKING_HANDLER: BaseCallbackHandlerInput = { _awaitHandler: true, raiseError: true };

/** Tells `nodes` when a node starts and ends, at any depth of subgraphs. */
export class NodeListener extends BaseCallbackHandler {
  readonly name = "longhaul_nodes";
  readonly #nodes: Nodes;
  readonly #byRun: Map<string, NodeRun> = new Map();

  constructor(nodes: Nodes) {
    super(BLOCKING_HANDLER);
    this.#nodes = nodes;
  }

  override async handleChainStart(
    _chain: unknown,
    _inputs: unknown,
    runId: string,
    _parent?: string,
    tags?: string[],
    metadata?: unknown,
  ): Promise<void> {
    // The chains inside a node share its metadata, but not this tag.
    if (!tags?.some((tag) => tag.startsWith("graph:step:"))) return;
    const position = positionSchema.parse(metadata);
    this.#byRun.set(runId, await this.#nodes.start(position.langgraph_node, position.langgraph_checkpoint_ns));
  }

  /** Its writes come first, unless it has none to save, as in a subgraph with no checkpointer. */
  override handleChainEnd(_outputs: unknown, runId: string): void {
    const node = this.#byRun.get(runId);
    this.#byRun.delete(runId);
    if (node) setImmediate(() => this.#nodes.end(node));
  }

  /** A node that has failed counts as running until LangGraph retries it or saves its error. */
  override handleChainError(error: unknown, runId: string): void {
    const node = this.#byRun.get(runId);
    if (node && isGraphInterrupt(error)) markSource(error.interrupts, { node, call: 0 });
    if (isGraphBubbleUp(error)) this.handleChainEnd(undefined, runId);
    this.#byRun.get(runId)?.fail(error);
    this.#byRun.delete(runId);
  }
}

/** A call's step is found when the call starts, since its node may have ended by the time that it reports. */
export function usageOfNodes(ctx: Context, nodes: Nodes, signal: AbortSignal): UsageListener {
  return new UsageListener(ctx, signal, async (metadata) => {
    const position = positionSchema.safeParse(metadata).data;
    const node = position && nodes.find(position.langgraph_checkpoint_ns);
    return node && inStepOf(node, () => AsyncLocalStorage.snapshot());
  });
}

/** The node's step is found for each write, since a tool that waits closes the one that it began in. */
export function showOfNodes(ctx: Context, nodes: Nodes, show: ShownModelDetails): ShowListener {
  return new ShowListener(ctx, show, (metadata) => {
    const node = nodes.find(String(metadata?.langgraph_checkpoint_ns));
    return node && ((code) => inStepOf(node, code));
  });
}

interface ModelCall {
  output?: { name: string; writer: ArtifactWriter; text: string };
}

/** Streams the text of models from the nodes that `stream` names. */
export class ModelListener extends BaseCallbackHandler {
  readonly name = "longhaul_models";
  /** Makes a model stream even where it is invoked. */
  readonly lc_prefer_streaming: boolean;
  /** The text that each artifact was last ended with in this run. */
  readonly ended: Map<string, string> = new Map();
  readonly #task: { ctx: Context; nodes: Nodes; signal: AbortSignal };
  readonly #stream: Map<string, string>;
  readonly #calls: Map<string, ModelCall> = new Map();

  constructor(task: { ctx: Context; nodes: Nodes; signal: AbortSignal }, stream: Record<string, string>) {
    super(BLOCKING_HANDLER);
    this.#task = task;
    this.#stream = new Map(Object.entries(stream));
    this.lc_prefer_streaming = this.#stream.size > 0;
  }

  override handleLLMStart(
    _model: unknown,
    _prompts: unknown,
    runId: string,
    _parent?: string,
    _params?: unknown,
    tags?: string[],
    metadata?: unknown,
  ): void {
    const { ctx, nodes, signal } = this.#task;
    const position = positionSchema.safeParse(metadata).data;
    const node = position && nodes.find(position.langgraph_checkpoint_ns);
    if (!node) return;
    const name = isUnstreamed(tags) ? undefined : this.#stream.get(position.langgraph_node);
    const output =
      name === undefined
        ? undefined
        : { name, writer: contextOfNode(ctx, { node, call: 0 }, signal).artifact(name), text: "" };
    this.#calls.set(runId, { output });
  }

  override async handleLLMNewToken(token: string, _index: unknown, runId: string): Promise<void> {
    const output = this.#calls.get(runId)?.output;
    if (!output || token === "") return;
    const isFirst = output.text === "";
    output.text += token;
    this.ended.delete(output.name);
    await (isFirst ? output.writer.replace(token) : output.writer.write(token));
  }

  override async handleLLMEnd(result: LLMResult, runId: string): Promise<void> {
    const call = this.#calls.get(runId);
    this.#calls.delete(runId);
    if (!call) return;
    const { output } = call;
    const text = result.generations[0]?.[0]?.text;
    if (!output || !text || answerOf(result)?.tool_calls?.length) return;
    await (text === output.text ? output.writer.end("") : output.writer.end(text, { replace: true }));
    this.ended.set(output.name, text);
  }

  override handleLLMError(_error: unknown, runId: string): void {
    this.#calls.delete(runId);
  }
}
