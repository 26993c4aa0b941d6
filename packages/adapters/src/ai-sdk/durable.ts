import type { Context, StepOptions } from "@longhaul/agent";
import type { InferToolInput, ToolSet } from "ai";
import type { ShownModelDetails } from "../shown.ts";
import { History, type HistoryBound, promptOf } from "./history/history.ts";
import { Loop } from "./loop.ts";
import { durableModel, inCurrentFormat } from "./model.ts";
import type { Policy, ToolApproval } from "./policy.ts";
import type { Model, ProviderModel } from "./sdk-types.ts";
import { durableTool, type ToolOptions } from "./tools.ts";

export interface DurableOptions<Tools extends ToolSet> {
  /** A provider's model, such as `openai("gpt-5")`. Wrap a name such as "openai/gpt-5" in the SDK's `gateway()`. */
  model: ProviderModel;
  tools?: Tools;
  /** Which calls need an operator's approval, in any form of the AI SDK 7's option. Give it here, and not to the SDK. */
  toolApproval?: ToolApproval<NoInfer<Tools>>;
  /** The artifact that the model's text streams to. Default `answer`. With `false`, the caller does not see it. */
  artifact?: string | false;
  /** What the caller sees in that artifact beside the text. Default: nothing. */
  show?: ShownModelDetails;
  /** Gives the model the conversation's earlier turns, and the files that were sent. The task's message is the prompt. */
  history?: boolean | HistoryBound;
  /** The conversation's next message ends the loop. The text so far stands, and a tool that has begun runs to its end. */
  steer?: boolean;
  /** The options of the step that runs each model call. */
  modelOptions?: Omit<StepOptions, "formerly">;
  toolOptions?: { [Name in keyof NoInfer<Tools>]?: ToolOptions<InferToolInput<NoInfer<Tools>[Name]>> };
}

/** To be spread into the options of `generateText`, `streamText` or `new ToolLoopAgent`. */
export interface DurableSettings<Tools extends ToolSet> {
  model: Model;
  tools: Tools | undefined;
  /** Steps retry by themselves, and hold no worker while they back off. */
  maxRetries: 0;
  /** @internal It lets the SDK tell the loop of its runtime context. */
  toolApproval?: Policy["forSdk"];
}

/**
 * Makes each call of a model a step, and each call of a tool a step or, if it waits, a scope. A call that
 * needs approval waits for an operator. `name` prefixes the names of all of them, as in `chat/model 1` and
 * `chat/tool 1 refund`. A tool with no `execute` is left as it is.
 *
 * `experimental_refineToolInput` runs on each replay. It must give the same value, or the operator is asked again.
 *
 * @example
 * await generateText({ ...durable(ctx, "chat", { model, tools }), prompt: ctx.text, stopWhen: stepCountIs(20) });
 */
export function durable<Tools extends ToolSet = ToolSet>(
  ctx: Context,
  name: string,
  options: DurableOptions<Tools> & { history: true | HistoryBound },
): DurableSettings<Tools> & { prompt: string };
export function durable<Tools extends ToolSet = ToolSet>(
  ctx: Context,
  name: string,
  options: DurableOptions<Tools>,
): DurableSettings<Tools>;
export function durable(
  ctx: Context,
  name: string,
  { tools, toolApproval, artifact = "answer", show = {}, toolOptions = {}, ...options }: DurableOptions<ToolSet>,
): DurableSettings<ToolSet> {
  const model = inCurrentFormat(options.model);
  const loop = new Loop(ctx, name, { tools, toolApproval, artifact, show, hasHistory: Boolean(options.history) });
  const history = options.history ? new History(loop, model, options.history) : undefined;
  const wrapped = Object.entries(tools ?? {}).map(([toolName, tool]) => [
    toolName,
    durableTool(loop, toolName, tool, toolOptions[toolName]),
  ]);
  return {
    model: durableModel(loop, model, { step: options.modelOptions, history, steer: options.steer === true }),
    tools: tools && { ...tools, ...Object.fromEntries(wrapped) },
    maxRetries: 0,
    ...(history && { prompt: promptOf(ctx.message) }),
    ...(toolApproval && { toolApproval: loop.policy.forSdk }),
  };
}
