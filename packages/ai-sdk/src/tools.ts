import { type ApprovalOptions, FatalError, type Step, type StepOptions } from "@longhaul/agent";
import type { Tool, ToolExecutionOptions } from "ai";
import { eitherSignal, type Loop } from "./loop.ts";

/** `retry`, `timeout` and `limit` are those of the step that a call of the tool is. */
export interface ToolOptions extends Omit<StepOptions, "formerly"> {
  /** The tool uses `ctx` to ask, sleep or call another agent. It is a scope, so its side effects need steps of their own. */
  waits?: boolean;
  /** For a tool that `needsApproval`: who may give it, and for how long. */
  approval?: ApprovalOptions;
}

const MAX_SHOWN_INPUT = 100_000;
const steps: WeakMap<ToolExecutionOptions, Step> = new WeakMap();

/**
 * The step that a tool runs in, for its idempotency key.
 *
 * @example
 * execute: ({ orderId }, call) => bank.refund(orderId, { idempotencyKey: stepOf(call).idempotencyKey })
 */
export function stepOf(call: ToolExecutionOptions): Step {
  const step = steps.get(call);
  if (step) return step;
  throw new FatalError(
    "stepOf needs the second argument of a tool that went through durable(), and that does not wait.",
  );
}

export function durableTool(loop: Loop, toolName: string, tool: Tool, options: ToolOptions = {}): Tool {
  const { ctx } = loop;
  const { execute, needsApproval } = tool;
  const { waits, approval, ...stepOptions } = options;
  if (!execute) return tool;

  const run = async (input: unknown, call: ToolExecutionOptions): Promise<unknown> =>
    finalOutput(await execute.call(tool, input, call));

  async function getApproval(name: string, input: unknown, call: ToolExecutionOptions): Promise<void> {
    const needed =
      typeof needsApproval === "function"
        ? await ctx.step(`${name}/needs approval`, () => needsApproval(input, call))
        : needsApproval;
    if (!needed) return;
    const { approved, note } = await ctx.approval(`${name}/approval`, promptFor(toolName, input), approval);
    // The SDK hands a tool's error to the model, which can then tell the caller.
    if (!approved) throw new Error(`An operator declined this call${note ? `: ${note}` : "."}`);
  }

  async function callTool(input: unknown, call: ToolExecutionOptions): Promise<unknown> {
    const name = loop.nameToolCall(toolName, call.toolCallId);
    await getApproval(name, input, call);
    if (waits) return ctx.scope(name, () => run(input, call));

    const attempt = (step: Step): Promise<unknown> => {
      const inStep = { ...call, abortSignal: eitherSignal(step.signal, call.abortSignal) };
      steps.set(inStep, step);
      return run(input, inStep);
    };
    return ctx.step(name, attempt, stepOptions);
  }

  return { ...tool, needsApproval: undefined, execute: (input, call) => loop.atHome(() => callTool(input, call)) };
}

/** Nobody can approve what they cannot read in full, so a longer input is refused and not cut short. */
function promptFor(toolName: string, input: unknown): string {
  const shown = JSON.stringify(input, undefined, 2);
  if (shown.length <= MAX_SHOWN_INPUT) return `The model wants to call ${toolName} with ${shown}`;
  throw new Error(`This call needs approval, so its input may have at most ${MAX_SHOWN_INPUT} characters.`);
}

/** A tool may yield previews. Its last value is its result. */
async function finalOutput(output: unknown): Promise<unknown> {
  if (!isAsyncIterable(output)) return output;
  let last: unknown;
  for await (const value of output) last = value;
  return last;
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return Symbol.asyncIterator in Object(value);
}
