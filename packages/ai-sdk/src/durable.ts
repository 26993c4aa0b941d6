import { type Context, FatalError, type StepOptions } from "@longhaul/agent";
import type { ToolSet } from "ai";
import { Loop } from "./loop.ts";
import { durableModel } from "./model.ts";
import type { Model } from "./response.ts";
import { durableTool, type ToolOptions } from "./tools.ts";

export interface DurableOptions<Tools extends ToolSet> {
  /** A provider's model, such as `openai("gpt-5")`. */
  model: Model;
  tools?: Tools;
  /** The artifact that the model's text streams to. Default `answer`. With `false`, the caller does not see it. */
  artifact?: string | false;
  /** Those of the step that each model call is. */
  modelOptions?: Omit<StepOptions, "formerly">;
  toolOptions?: { [Name in keyof NoInfer<Tools>]?: ToolOptions };
}

/** To be spread into the options of `generateText`, `streamText` or `new ToolLoopAgent`. */
export interface DurableSettings<Tools extends ToolSet> {
  model: Model;
  tools: Tools | undefined;
  /** Steps retry by themselves, and hold no worker while they back off. */
  maxRetries: 0;
}

/**
 * Makes each call of a model a step, and each call of a tool a step or, if it waits, a scope. A tool that
 * `needsApproval` waits for an operator. `name` prefixes the names of all of them.
 *
 * @example
 * await generateText({ ...durable(ctx, "chat", { model, tools }), prompt: ctx.text, stopWhen: stepCountIs(20) });
 */
export function durable<Tools extends ToolSet = ToolSet>(
  ctx: Context,
  name: string,
  { model, tools, artifact = "answer", modelOptions, toolOptions = {} }: DurableOptions<Tools>,
): DurableSettings<Tools> {
  if (model?.specificationVersion !== "v3") {
    throw new FatalError('durable() needs a model from a provider for AI SDK 6, such as gateway("openai/gpt-5").', {
      code: "agent_misuse",
    });
  }
  const loop = new Loop(ctx, name);
  const wrapped = Object.entries(tools ?? {}).map(([toolName, tool]) => [
    toolName,
    durableTool(loop, toolName, tool, toolOptions[toolName]),
  ]);
  return {
    model: durableModel(loop, model, artifact, modelOptions),
    tools: tools && { ...tools, ...Object.fromEntries(wrapped) },
    maxRetries: 0,
  };
}
