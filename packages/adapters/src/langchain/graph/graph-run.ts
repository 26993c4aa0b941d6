import { mergeConfigs, type RunnableConfig } from "@langchain/core/runnables";
import { INTERRUPT, type Interrupt, isInterrupted, type LangGraphRunnableConfig } from "@langchain/langgraph";
import { type AdapterHooks, adapterHooks, type Context } from "@longhaul/agent";
import { isRecord } from "@longhaul/protocol";
import type { ShownModelDetails } from "../../shown.ts";
import type { GraphApprovalOptions } from "../approval-options.ts";
import { CONTEXTS, type ContextFinder } from "../node-context.ts";
import { Answers, type InterruptSource, sourceOf } from "./answers.ts";
import { contextOfNode } from "./context-of-node.ts";
import { GraphSteps } from "./graph-steps.ts";
import { watchInterrupts } from "./interrupt-watch.ts";
import { answerTo, breakpointError } from "./interrupts.ts";
import { ModelListener, NodeListener, showOfNodes, usageOfNodes } from "./listeners.ts";
import { Nodes } from "./nodes.ts";
import type { GraphRecord } from "./records.ts";
import { JournalSaver } from "./saver.ts";
import { ToolListener } from "./tool-listener.ts";

/** A compiled graph, an `entrypoint`, or an agent from `createAgent`. */
export interface Graph<Input = unknown, Output = unknown> {
  invoke(input: Input, config?: RunnableConfig): Promise<Output>;
}

export interface GraphOptions {
  /**
   * For each node that is named here, the artifact that its model's text streams to. Each model call replaces the text,
   * unless it is tagged `nostream`.
   */
  stream?: Record<string, string>;
  /** What the caller sees beside that text, in the artifact `activity`. Default: nothing. */
  show?: ShownModelDetails;
  approval?: GraphApprovalOptions;
  /** Passed on to LangGraph. */
  config?: Pick<
    LangGraphRunnableConfig,
    "callbacks" | "configurable" | "context" | "maxConcurrency" | "metadata" | "recursionLimit" | "store" | "tags"
  >;
}

const END = "#end";
const ASKED_AGAIN =
  "An interrupt's value changed after it was answered, so it is asked again. Compute the value in a step, or in an earlier node.";

/** After a crash, LangGraph cannot tell whether it has stopped at one, and would run past it. */
function hasBreakpoints(graph: unknown): boolean {
  if (!isRecord(graph)) return false;
  const isSet = (nodes: unknown): boolean => nodes === "*" || (Array.isArray(nodes) && nodes.length > 0);
  return isSet(graph.interruptBefore) || isSet(graph.interruptAfter);
}

/** An agent from `createAgent` has its graph inside. */
function untrackedKeys(graph: unknown): string[] {
  if (!isRecord(graph)) return [];
  if (!isRecord(graph.channels)) return untrackedKeys(graph.graph);
  return Object.entries(graph.channels).flatMap(([key, channel]) =>
    isRecord(channel) && channel.lc_graph_name === "UntrackedValue" ? key : [],
  );
}

/** Runs a graph during one run of a task, and resumes from the journal. Construct it in the graph's own scope. */
export class GraphRun<Input, Output> {
  readonly #ctx: Context;
  readonly #graph: Graph<Input | null, Output>;
  readonly #approval: GraphApprovalOptions | undefined;
  readonly #hooks: AdapterHooks;
  readonly #steps: GraphSteps;
  readonly #nodes: Nodes;
  readonly #saver: JournalSaver;
  readonly #models: ModelListener;
  readonly #config: RunnableConfig;
  readonly #tools: ToolListener;
  /** The pauses of the current superstep whose answers are yet to be put in `#answers`. */
  readonly #pauses: NonNullable<GraphRecord["pause"]>[] = [];
  readonly #answers: Answers = new Answers();
  #isInvoked = false;
  #release: (() => void) | undefined;

  constructor(ctx: Context, graph: Graph<Input, Output>, { stream = {}, show, approval, config }: GraphOptions) {
    const onChange = (): void => this.#stayAwakeWhileWorking();
    this.#ctx = ctx;
    this.#approval = approval;
    this.#graph = graph;
    this.#hooks = adapterHooks(ctx);
    this.#steps = new GraphSteps(ctx, this.#hooks, { onChange, onRecord: (record) => this.#applyRecord(record) });
    this.#nodes = new Nodes(this.#steps, onChange);
    this.#saver = new JournalSaver(
      {
        checkpoint: async (checkpoint) => {
          await this.#steps.record(this.#steps.newName("#checkpoint"), () => ({ checkpoint }));
        },
        writes: (writes) => this.#nodes.recordWrites(writes),
      },
      untrackedKeys(graph),
    );

    const { signal } = this.#hooks;
    this.#models = new ModelListener({ ctx, nodes: this.#nodes, signal }, stream);
    this.#tools = new ToolListener(this.#nodes);
    const contexts: ContextFinder = (current) => {
      const site = this.#tools.callSiteOf(current);
      return site && contextOfNode(ctx, site, signal);
    };
    const own = {
      signal,
      // A superstep's task ids come from its checkpoint, so that must be stored before its nodes do anything.
      durability: "sync",
      streamMode: "values",
      callbacks: [
        new NodeListener(this.#nodes),
        this.#tools,
        usageOfNodes(ctx, this.#nodes, signal),
        ...(show ? [showOfNodes(ctx, this.#nodes, show)] : []),
        this.#models,
      ],
      configurable: { thread_id: ctx.taskId, __pregel_checkpointer: this.#saver, [CONTEXTS]: contexts },
    };
    this.#config = mergeConfigs(config, own);
  }

  /** The text that a model last ended this artifact with, if that was in this run. */
  streamed(artifact: string): string | undefined {
    return this.#models.ended.get(artifact);
  }

  /** The outcome always comes out of the last step, so that a replay gets the same and need not invoke the graph. */
  async run(input: Input): Promise<Output> {
    this.#steps.restore();
    const outcome = this.#steps.isTaken(END) ? (): GraphRecord => ({}) : await this.#outcome(input);
    const { output } = await this.#steps.record(END, outcome);
    if (!output) throw new Error("The graph's output is missing from the task's journal.");
    return this.#saver.load(output);
  }

  async #outcome(input: Input): Promise<() => GraphRecord> {
    try {
      const output = this.#saver.store(await this.#throughInterrupts(input), "output");
      return () => ({ output });
    } catch (error) {
      return () => {
        throw error;
      };
    }
  }

  async #throughInterrupts(input: Input): Promise<Output> {
    if (hasBreakpoints(this.#graph)) throw breakpointError();
    for (;;) {
      await this.#awaitAnswers();
      const output = await this.#invoke(this.#saver.isEmpty ? input : null);
      if (!isInterrupted(output)) return output;
      if (output[INTERRUPT].length === 0) throw breakpointError();

      // An interrupt in a subgraph or a task can be listed once for each level.
      await this.#recordPause([...new Map(output[INTERRUPT].map((interrupt) => [interrupt.id, interrupt])).values()]);
    }
  }

  async #recordPause(interrupts: Interrupt[]): Promise<void> {
    const changed = interrupts.filter((raised) => this.#answers.hasChanged(this.#sourceOf(raised), raised.value));
    const pause = { name: this.#steps.newName("#interrupt"), stored: this.#saver.store(interrupts, "interrupts") };
    await this.#steps.record(pause.name, () => {
      if (changed.length > 0) this.#ctx.log.warn(ASKED_AGAIN);
      return { pause };
    });
  }

  async #awaitAnswers(): Promise<void> {
    for (const { name, stored } of this.#pauses.splice(0)) {
      const interrupts = await this.#saver.load<Interrupt[]>(stored);
      const answers = await Promise.all(
        interrupts.map((raised, index) => answerTo(this.#ctx, `${name}/${index + 1}`, raised, this.#approval)),
      );
      for (const [index, raised] of interrupts.entries()) {
        this.#answers.add(this.#sourceOf(raised), raised.value, answers[index]);
      }
    }
  }

  /** An interrupt that release 0.1 stored has LangGraph's own id. */
  #sourceOf(raised: Interrupt): InterruptSource {
    return sourceOf(raised) ?? { taskId: this.#saver.interruptedTasks.get(raised.id ?? "") ?? "", call: 0 };
  }

  #answerInterrupts(): () => void {
    this.#answers.rewind();
    return watchInterrupts(this.#config.configurable?.[CONTEXTS], (value, config) => {
      const site = this.#tools.callSiteOf(config);
      return site && this.#answers.take(site, value);
    });
  }

  async #invoke(input: Input | null): Promise<Output> {
    const stopAnswering = this.#answers.isEmpty ? undefined : this.#answerInterrupts();
    this.#isInvoked = true;
    this.#stayAwakeWhileWorking();
    try {
      // LangGraph adds to the objects that it is given.
      return await this.#graph.invoke(input, { ...this.#config, configurable: { ...this.#config.configurable } });
    } finally {
      stopAnswering?.();
      this.#isInvoked = false;
      this.#stayAwakeWhileWorking();
      await this.#nodes.endAll();
    }
  }

  #applyRecord(record: GraphRecord): void {
    this.#saver.applyRecord(record);
    this.#nodes.applyRecord(record);
    if (record.pause) this.#pauses.push(record.pause);
    if (record.checkpoint?.namespace === "") {
      this.#pauses.length = 0;
      this.#answers.clear();
    }
  }

  /** Not all of a graph's work is in steps. Without this, an open wait elsewhere would suspend the run in the middle. */
  #stayAwakeWhileWorking(): void {
    if (this.#isInvoked && !this.#steps.isWaitingForEngine && !this.#nodes.allAreWaiting) {
      this.#release ??= this.#hooks.stayAwake();
    } else {
      this.#release?.();
      this.#release = undefined;
    }
  }
}
