import type { Step, StepOptions } from "@longhaul/agent";
import { type LanguageModelMiddleware, simulateStreamingMiddleware, wrapLanguageModel } from "ai";
import { eitherSignal, type Loop } from "./loop.ts";
import { collect, type Model, type Response, withoutWire } from "./response.ts";

type Request = Parameters<Model["doGenerate"]>[0];

/** Gives a model each of whose calls is a step. Its text goes to the artifact as it comes, and to the SDK when whole. */
export function durableModel(loop: Loop, model: Model, artifact: string | false, options?: StepOptions): Model {
  const { ctx } = loop;
  let hasWritten = false;

  async function respond(request: Request, { signal }: Step): Promise<Response> {
    const params = { ...request, abortSignal: eitherSignal(signal, request.abortSignal) };
    if (artifact === false) return withoutWire(await model.doGenerate(params));

    const writer = ctx.artifact(artifact);
    let gap = hasWritten ? "\n\n" : "";
    const { stream } = await model.doStream(params);
    return collect(stream, (text) => {
      const written = writer.write(gap + text);
      gap = "";
      return written;
    });
  }

  async function attempt(request: Request, step: Step): Promise<Response> {
    const response = await respond(request, step);
    const { inputTokens, outputTokens } = response.usage;
    await ctx.addUsage({ modelCalls: 1, inputTokens: inputTokens.total, outputTokens: outputTokens.total });
    return response;
  }

  const asSteps: LanguageModelMiddleware = {
    specificationVersion: "v3",
    async wrapGenerate({ params }): Promise<Response> {
      const response = await loop.atHome(() =>
        ctx.step(loop.nameModelCall(), (step) => attempt(params, step), options),
      );
      for (const part of response.content) {
        if (part.type === "tool-call") loop.expectToolCall(part.toolCallId);
        if (part.type === "text" && part.text !== "") hasWritten = true;
      }
      return response;
    },
  };
  return wrapLanguageModel({ model, middleware: [simulateStreamingMiddleware(), asSteps] });
}
