import * as z from "zod";
import { isJsonObject, jsonObjectSchema } from "./json.ts";
import type { Part } from "./message.ts";
import { toJsonValue } from "./to-json.ts";

const call = { toolCallId: z.string().min(1), toolName: z.string().min(1), input: z.unknown().optional() };

const typedContentSchema: z.ZodType<TypedContent> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("reasoning"), text: z.string() }),
  z.object({ type: z.literal("tool-call"), ...call }),
  z.object({ type: z.literal("tool-confirmation"), ...call }),
  z.object({
    type: z.literal("tool-result"),
    toolCallId: call.toolCallId,
    output: z.unknown().optional(),
    error: z.string().optional(),
    declined: z.boolean().optional(),
  }),
  z.object({ type: z.literal("source"), url: z.string().optional(), title: z.string().optional() }),
]);

/** The answer to a question that has a `tool-confirmation`. */
export const confirmationSchema = z.object({ approved: z.boolean(), reason: z.string().optional() });

/** What an agent shows beside its text and files. */
export type TypedContent =
  | { type: "reasoning"; text: string }
  | { type: "tool-call"; toolCallId: string; toolName: string; input?: unknown }
  /** In a question: the caller is asked whether this call may run. */
  | { type: "tool-confirmation"; toolCallId: string; toolName: string; input?: unknown }
  | { type: "tool-result"; toolCallId: string; output?: unknown; error?: string; declined?: boolean }
  | { type: "source"; url?: string; title?: string };

/**
 * Makes the part that a chat shows as reasoning, a tool's call or result, or a source. It is a data part, so a client that
 * reads only text passes over it.
 *
 * @example
 * await ctx.artifact("answer").write(typedPart({ type: "source", url: page.url, title: page.title }));
 */
export function typedPart(content: TypedContent): Part {
  const parsed = typedContentSchema.safeParse(content);
  if (!parsed.success) throw new TypeError(`That is no typed part: ${z.prettifyError(parsed.error)}`);
  const { type, ...fields } = parsed.data;
  return { data: jsonObjectSchema.parse(toJsonValue(fields)), metadata: { longhaul: { type } } };
}

/** Undefined for any other part. */
export function readTypedPart({ data, metadata }: Part): TypedContent | undefined {
  if (!isJsonObject(metadata?.longhaul) || !isJsonObject(data)) return undefined;
  return typedContentSchema.safeParse({ ...data, type: metadata.longhaul.type }).data;
}

/** Whether a part is plain data, and not a typed part such as reasoning or a tool call. */
export function isResultData(part: Part): boolean {
  return part.data !== undefined && readTypedPart(part) === undefined;
}
