import { mergeConfigs, type RunnableConfig } from "@langchain/core/runnables";
import { Command, INTERRUPT, type Interrupt, isInterrupted, type LangGraphRunnableConfig } from "@langchain/langgraph";
import { type AdapterHooks, adapterHooks, type Context } from "@longhaul/agent";
import { isRecord } from "@longhaul/protocol";
import { CONTEXTS, type ContextFinder } from "../node-context.ts";
import { contextOfNode } from "./context-of-node.ts";
import { GraphSteps } from "./graph-steps.ts";
import { answerTo, breakpointError } from "./interrupts.ts";
import { ModelListener, NodeListener } from "./listeners.ts";
import { Nodes } from "./nodes.ts";
import type { GraphRecord } from "./records.ts";
import { JournalSaver } from "./saver.ts";

/** A compiled graph, an `entrypoint`, or an agent from `createAgent`. */
export interface Graph<Input = unknown, Output = unknown> {
  invoke(input: Input, config?: RunnableConfig): Promise<Output>;
}

export interface GraphOptions {
  /** For each node that is named here, the artifact that its model's text streams to. */
  stream?: Record<string, string>;
  /** Passed on to LangGraph. */
  config?: Pick<
    LangGraphRunnableConfig,
    "callbacks" | "configurable" | "context" | "maxConcurrency" | "metadata" | "recursionLimit" | "store" | "tags"
  >;
}

const END = "#end";

/** After a crash, LangGraph cannot tell whether it has stopped at one, and would run past it. */
function hasBreakpoints(graph: unknown): boolean {
  if (!isRecord(graph)) return false;
  const isSet = (nodes: unknown): boolean => nodes === "*" || (Array.isArray(nodes) && nodes.length > 0);
  return isSet(graph.interruptBefore) || isSet(graph.interruptAfter);
}

/** One run's pass at a graph: it resumes from what the journal holds. Construct it in the graph's own scope. */
export class GraphRun<Input, Output> {
  readonly #ctx: Context;
  readonly #graph: Graph<Input | Command | null, Output>;
  readonly #hooks: AdapterHooks;
  readonly #steps: GraphSteps;
  readonly #nodes: Nodes;
  readonly #saver: JournalSaver;
  readonly #models: ModelListener;
  readonly #config: RunnableConfig;
  #pause: GraphRecord["pause"];
  /** By the id of the interrupt. */
  #answers: Map<string, unknown> = new Map();
  #isInvoked = false;
  #release: (() => void) | undefined;

  constructor(ctx: Context, graph: Graph<Input, Output>, { stream = {}, config }: GraphOptions) {
    const onChange = (): void => this.#stayAwakeWhileWorking();
    this.#ctx = ctx;
    this.#graph = graph;
    this.#hooks = adapterHooks(ctx);
    this.#steps = new GraphSteps(ctx, this.#hooks, { onChange, onRecord: (record) => this.#absorb(record) });
    this.#nodes = new Nodes(this.#steps, onChange);
    this.#saver = new JournalSaver({
      checkpoint: async (checkpoint) => {
        await this.#steps.record(this.#steps.newName("#checkpoint"), () => ({ checkpoint }));
      },
      // LangGraph files each answer as a write. The wait's own result holds it already.
      writes: async (writes) => (this.#answers.has(writes.taskId) ? undefined : this.#nodes.recordWrites(writes)),
    });

    const { signal } = this.#hooks;
    this.#models = new ModelListener({ ctx, nodes: this.#nodes, signal }, stream);
    const contexts: ContextFinder = (namespace) => {
      const node = this.#nodes.find(namespace);
      return node && contextOfNode(ctx, node, signal);
    };
    const own = {
      signal,
      // A superstep's task ids come from its checkpoint, so that must be stored before its nodes do anything.
      durability: "sync",
      streamMode: "values",
      callbacks: [new NodeListener(this.#nodes), this.#models],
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
      const output = await this.#saver.store(await this.#throughInterrupts(input));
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
      this.#answers = await this.#awaitAnswers();
      const resume = Object.fromEntries(this.#answers);
      const carryOn = this.#answers.size > 0 ? new Command({ resume }) : null;
      const output = await this.#invoke(this.#saver.isEmpty ? input : carryOn);
      if (!isInterrupted(output)) return output;
      if (output[INTERRUPT].length === 0) throw breakpointError();

      // An interrupt in a subgraph or a task can be listed once for each level.
      const interrupts = new Map(output[INTERRUPT].map((interrupt) => [interrupt.id, interrupt]));
      const pause = {
        name: this.#steps.newName("#interrupt"),
        stored: await this.#saver.store([...interrupts.values()]),
      };
      await this.#steps.record(pause.name, () => ({ pause }));
    }
  }

  async #awaitAnswers(): Promise<Map<string, unknown>> {
    if (!this.#pause) return new Map();
    const { name, stored } = this.#pause;
    const answers = (await this.#saver.load<Interrupt[]>(stored)).map(async (interrupt, index) => {
      const { id = "" } = interrupt;
      if (this.#saver.spentInterrupts.has(id)) return [];
      return [[id, await answerTo(this.#ctx, `${name}/${index + 1}`, interrupt)] as const];
    });
    return new Map((await Promise.all(answers)).flat());
  }

  async #invoke(input: Input | Command | null): Promise<Output> {
    this.#isInvoked = true;
    this.#stayAwakeWhileWorking();
    try {
      // LangGraph adds to the objects that it is given.
      return await this.#graph.invoke(input, { ...this.#config, configurable: { ...this.#config.configurable } });
    } finally {
      this.#isInvoked = false;
      this.#stayAwakeWhileWorking();
      await this.#nodes.endAll();
    }
  }

  #absorb(record: GraphRecord): void {
    this.#saver.absorb(record);
    this.#nodes.absorb(record);
    this.#pause = record.pause ?? this.#pause;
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
