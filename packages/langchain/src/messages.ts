import { AIMessage, type BaseMessage, type ContentBlock, HumanMessage } from "@langchain/core/messages";
import type { Context } from "@longhaul/agent";
import type { Part, Task } from "@longhaul/protocol";

function blockOf({ text, data, raw, url, mediaType, filename }: Part): ContentBlock.Standard {
  const type = mediaType?.startsWith("image/") ? "image" : mediaType?.startsWith("audio/") ? "audio" : "file";
  const file = { mimeType: mediaType ?? "application/octet-stream", metadata: { filename } };
  if (raw !== undefined) return { type, data: raw, ...file };
  if (url !== undefined) return { type, url, ...file };
  return { type: "text", text: text ?? JSON.stringify(data) };
}

/** Data is given as its JSON. */
export function textOfParts(parts: Part[]): string {
  return parts
    .map(blockOf)
    .flatMap((block) => (block.type === "text" ? block.text : []))
    .join("\n");
}

function fromCaller(parts: Part[]): BaseMessage {
  const contentBlocks = parts.map(blockOf);
  return new HumanMessage(contentBlocks.every(({ type }) => type === "text") ? textOfParts(parts) : { contentBlocks });
}

function messagesOfTurn({ history = [], artifacts = [] }: Task): BaseMessage[] {
  const said = history.map(({ role, parts }) =>
    role === "ROLE_USER" ? fromCaller(parts) : new AIMessage(textOfParts(parts)),
  );
  const output = textOfParts(artifacts.flatMap(({ parts }) => parts));
  return output === "" ? said : [...said, new AIMessage(output)];
}

/**
 * The conversation as LangChain's messages: the earlier tasks of this context that completed, then this task's message.
 *
 * @example
 * const messages = await messagesOf(ctx, { limit: 5 });
 */
export async function messagesOf(ctx: Context, options?: { limit?: number }): Promise<BaseMessage[]> {
  const turns = await ctx.conversation.turns(options);
  const completed = turns.filter(({ status }) => status.state === "TASK_STATE_COMPLETED");
  return [...completed.flatMap(messagesOfTurn), fromCaller(ctx.message.parts)];
}
