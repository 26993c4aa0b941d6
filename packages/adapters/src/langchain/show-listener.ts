import { BaseCallbackHandler, type HandleLLMNewTokenCallbackFields } from "@langchain/core/callbacks/base";
import type { Serialized } from "@langchain/core/load/serializable";
import { type ContentBlock, ToolMessage } from "@langchain/core/messages";
import type { LLMResult } from "@langchain/core/outputs";
import type { Context } from "@longhaul/agent";
import { isRecord, type Part, typedPart } from "@longhaul/protocol";
import { z } from "zod";
import { callPart, failurePart, ReasoningWriter, resultPart, type ShownModelDetails, showsTool } from "../shown.ts";
import { answerOf, type InStep, type Metadata, messageOf } from "./usage.ts";

/** Not the artifact of the text, which each model call replaces. */
const ARTIFACT = "activity";

const citationSchema = z.object({
  type: z.literal("citation"),
  url: z.string().optional(),
  title: z.string().optional(),
});

/** Writes what the author shows of models and tools. It belongs to the step that `stepOf` finds for the call. */
export class ShowListener extends BaseCallbackHandler {
  readonly name = "longhaul_show";
  readonly #ctx: Context;
  readonly #show: ShownModelDetails;
  readonly #stepOf: (metadata: Metadata) => InStep | undefined;
  readonly #models: Map<string, { inStep: InStep; reasoning: ReasoningWriter; hasReasoned: boolean }> = new Map();
  readonly #tools: Map<string, { inStep: InStep; toolCallId: string }> = new Map();

  constructor(ctx: Context, show: ShownModelDetails, stepOf: (metadata: Metadata) => InStep | undefined) {
    super({ _awaitHandler: true });
    this.#ctx = ctx;
    this.#show = show;
    this.#stepOf = stepOf;
  }

  override handleLLMStart(
    _model: unknown,
    _prompts: unknown,
    runId: string,
    _parent?: string,
    _params?: unknown,
    tags?: string[],
    metadata?: Metadata,
  ): void {
    const inStep = this.#stepOf(metadata);
    if (!inStep || isUnstreamed(tags)) return;
    const reasoning = new ReasoningWriter((part) => this.#write(inStep, part));
    this.#models.set(runId, { inStep, reasoning, hasReasoned: false });
  }

  override async handleLLMNewToken(
    token: string,
    _index: unknown,
    runId: string,
    _parent?: string,
    _tags?: string[],
    fields?: HandleLLMNewTokenCallbackFields,
  ): Promise<void> {
    const call = this.#models.get(runId);
    if (!call) return;
    const text = this.#reasoningIn(messageOf(fields?.chunk)?.contentBlocks);
    call.hasReasoned ||= text !== "";
    await call.reasoning.add(text);
    if (token !== "") await call.reasoning.flush();
  }

  override async handleLLMEnd(result: LLMResult, runId: string): Promise<void> {
    const call = this.#models.get(runId);
    this.#models.delete(runId);
    if (!call) return;
    const blocks = answerOf(result)?.contentBlocks ?? [];
    if (!call.hasReasoned) await call.reasoning.add(this.#reasoningIn(blocks));
    await call.reasoning.flush();
    for (const block of blocks) {
      await call.inStep(async () => {
        const parts = await this.#partsOf(block);
        if (parts.length > 0) await this.#ctx.artifact(ARTIFACT).write(parts);
      });
    }
  }

  override handleLLMError(_error: unknown, runId: string): void {
    this.#models.delete(runId);
  }

  override async handleToolStart(
    tool: Serialized,
    input: string,
    runId: string,
    _parent?: string,
    _tags?: string[],
    metadata?: Metadata,
    toolName: string = tool.id.join(),
    toolCallId: string = runId,
  ): Promise<void> {
    const inStep = this.#stepOf(metadata);
    if (!inStep || !showsTool(this.#show, toolName)) return;
    this.#tools.set(runId, { inStep, toolCallId });
    await this.#write(inStep, callPart({ toolCallId, toolName, input: fromJsonText(input) }));
  }

  override handleToolEnd(output: unknown, runId: string): Promise<void> {
    if (!ToolMessage.isInstance(output)) return this.#endTool(runId, (id) => resultPart(id, output));
    const { status, content } = output;
    return this.#endTool(runId, (id) => (status === "error" ? failurePart(id) : resultPart(id, fromJsonText(content))));
  }

  override async handleToolError(error: unknown, runId: string): Promise<void> {
    // LangGraph throws to interrupt a tool, and calls it again with the answer.
    if (isRecord(error) && error.is_bubble_up === true) this.#tools.delete(runId);
    else await this.#endTool(runId, failurePart);
  }

  async #endTool(runId: string, partOf: (toolCallId: string) => Part): Promise<void> {
    const call = this.#tools.get(runId);
    this.#tools.delete(runId);
    if (call) await this.#write(call.inStep, partOf(call.toolCallId));
  }

  #reasoningIn(blocks: ContentBlock.Standard[] = []): string {
    return this.#show.reasoning
      ? blocks.map((block) => (block.type === "reasoning" ? block.reasoning : "")).join("")
      : "";
  }

  async #partsOf(block: ContentBlock.Standard): Promise<Part[]> {
    if (block.type === "text" && this.#show.sources) {
      return (block.annotations ?? []).flatMap((annotation) => {
        const citation = citationSchema.safeParse(annotation).data;
        return citation ? typedPart({ ...citation, type: "source" }) : [];
      });
    }
    const isFile = block.type === "image" || block.type === "audio" || block.type === "video" || block.type === "file";
    if (!isFile || !this.#show.files) return [];
    const { url, data, mimeType: mediaType } = block;
    if (data === undefined) return url === undefined ? [] : [{ url, mediaType }];
    return [await this.#ctx.files.write(typeof data === "string" ? Buffer.from(data, "base64") : data, { mediaType })];
  }

  #write(inStep: InStep, part: Part): Promise<void> {
    return inStep(() => this.#ctx.artifact(ARTIFACT).write(part));
  }
}

/** Whether a model call has LangGraph's tag for output that callers must not see. */
export function isUnstreamed(tags: string[] = []): boolean {
  return tags.some((tag) => /^(langsmith:)?nostream$/.test(tag));
}

/** LangChain gives a tool's input and result as text, which is JSON unless it was text before. */
function fromJsonText(value: unknown): unknown {
  try {
    return typeof value === "string" && /^[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
