import { AIMessage } from "@langchain/core/messages";
import type { LLMResult } from "@langchain/core/outputs";

export function answerOf({ generations }: LLMResult): AIMessage | undefined {
  const first = generations[0]?.[0];
  return first && "message" in first && AIMessage.isInstance(first.message) ? first.message : undefined;
}

/** What a model's call adds to the task's totals, if the model has said. */
export function usageOf(result: LLMResult): Record<string, number> | undefined {
  const usage = answerOf(result)?.usage_metadata;
  return usage && { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens };
}
