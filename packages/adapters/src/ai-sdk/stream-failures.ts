import { setImmediate as nextTurn } from "node:timers/promises";
import type { AdapterHooks } from "@longhaul/agent";
import type { LanguageModelMiddleware } from "ai";
import type { Stream } from "./sdk-types.ts";

/**
 * Makes `streamText` throw a model call's final failure, as `generateText` does. By itself it would only tell `onError`,
 * and give the text of the turn before as its result.
 */
export function reportingFailures(hooks: AdapterHooks): LanguageModelMiddleware {
  return {
    specificationVersion: "v3",
    async wrapStream({ doStream, params }): Promise<{ stream: Stream }> {
      try {
        return await doStream();
      } catch (error) {
        if (params.abortSignal?.aborted) throw error;
        // `consumeStream` hides even a broken stream, and nothing tells it apart from a `catch` but what comes next.
        hooks.onCompletion((hasGoneOn) => {
          if (!hasGoneOn) throw error;
        });
        return { stream: failingStream(hooks, error) };
      }
    },
  };
}

function failingStream(hooks: AdapterHooks, error: unknown): Stream {
  return new ReadableStream({
    start: (controller) => controller.enqueue({ type: "error", error }),
    async pull(controller): Promise<void> {
      const release = hooks.stayAwake();
      // A stream that breaks drops the parts that are under way, and `onError` must get the one above.
      await nextTurn();
      controller.error(error);
      release();
    },
  });
}
