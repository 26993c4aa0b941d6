import type { wrapLanguageModel } from "ai";

export type Model = ReturnType<typeof wrapLanguageModel>;
export type Response = Awaited<ReturnType<Model["doGenerate"]>>;
type Stream = Awaited<ReturnType<Model["doStream"]>>["stream"];
type Passage = Extract<Response["content"][number], { type: "text" | "reasoning" }>;

/** Reads a model's stream to its end, and gives what a call with no stream would have. */
export async function collect(stream: Stream, onText: (text: string) => Promise<void>): Promise<Response> {
  const response: Pick<Response, "content" | "warnings" | "response"> = { content: [], warnings: [] };
  const passages: Map<string, Passage> = new Map();
  let finish: Pick<Response, "finishReason" | "usage" | "providerMetadata"> | undefined;

  function passageOf(part: { type: string; id: string; providerMetadata?: Passage["providerMetadata"] }): Passage {
    const type = part.type.startsWith("text") ? "text" : "reasoning";
    const key = `${type} ${part.id}`;
    const known = part.type.endsWith("start") ? undefined : passages.get(key);
    const passage: Passage = known ?? { type, text: "" };
    if (!known) response.content.push(passage);
    passages.set(key, passage);
    // A provider wants this back with the next call: it holds, for one, the signature of the model's reasoning.
    passage.providerMetadata = part.providerMetadata ?? passage.providerMetadata;
    return passage;
  }

  for await (const part of stream) {
    switch (part.type) {
      case "text-start":
      case "text-end":
      case "reasoning-start":
      case "reasoning-end":
        passageOf(part);
        break;
      case "text-delta":
      case "reasoning-delta":
        passageOf(part).text += part.delta;
        if (part.type === "text-delta" && part.delta !== "") await onText(part.delta);
        break;
      case "tool-call":
      case "tool-result":
      case "tool-approval-request":
      case "file":
      case "source":
        response.content.push(part);
        break;
      case "stream-start":
        response.warnings = part.warnings;
        break;
      case "response-metadata":
        response.response = { id: part.id, modelId: part.modelId, timestamp: part.timestamp };
        break;
      case "finish":
        finish = { finishReason: part.finishReason, usage: part.usage, providerMetadata: part.providerMetadata };
        break;
      case "error":
        throw part.error;
    }
  }
  if (!finish) throw new Error("The model's stream ended before its answer did.");
  return { ...response, ...finish };
}

/** The request repeats the whole conversation, and headers may hold secrets, so neither is recorded. */
export function withoutWire({ request: _request, response, ...rest }: Response): Response {
  return { ...rest, response: { id: response?.id, modelId: response?.modelId, timestamp: response?.timestamp } };
}
