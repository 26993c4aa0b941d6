import { type Json, type Part, readTypedPart, type Task, toJsonValue } from "@longhaul/protocol";
import { TEXT_GAP } from "../live-output.ts";
import type { Loop } from "../loop.ts";
import { parseInput } from "../response.ts";
import type { PromptMessage } from "../sdk-types.ts";
import { textOfParts } from "./attachments.ts";
import type { ModelCall, Outcome, RecordedLoop } from "./records.ts";

type AssistantContent = Extract<PromptMessage, { role: "assistant" }>["content"];
type ToolResult = Extract<AssistantContent[number], { type: "tool-result" }>;

const UNREADABLE_RESULT = "The call succeeded. Its result cannot be shown.";

function said(role: "user" | "assistant", text: string): PromptMessage[] {
  return text.trim() === "" ? [] : [{ role, content: [{ type: "text", text }] }];
}

/** All that followed a turn's first message, as a model reads it. */
export async function answerMessages(
  task: Task,
  { calls, hasScopes }: RecordedLoop,
  loop: Loop,
): Promise<PromptMessage[]> {
  const { history = [], artifacts = [] } = task;
  const isConfirmation = (at: number): boolean =>
    history[at]?.role === "ROLE_AGENT" && history[at].parts.some(readTypedPart);
  // What a tool has asked, and the answer, are in its result.
  const dialogue = history.flatMap(({ role, parts }, at) =>
    at === 0 || hasScopes || isConfirmation(at) || (role === "ROLE_USER" && isConfirmation(at - 1))
      ? []
      : said(role === "ROLE_USER" ? "user" : "assistant", textOfParts(parts)),
  );
  const textOf = ({ parts }: { parts: Part[] }): string => parts.map(({ text = "" }) => text).join("");
  if (calls.length === 0) return [...dialogue, ...said("assistant", artifacts.map(textOf).join("\n"))];

  const recordedText = calls
    .map(({ content }) => content.map((part) => (part.type === "text" ? part.text : "")).join(""))
    .filter((text) => text !== "")
    .join(TEXT_GAP);
  // A call that a cancel has cut off has no record. What the caller saw of it is in the artifact.
  const shown = textOf(artifacts.find(({ artifactId }) => artifactId === loop.artifact) ?? { parts: [] });
  const rest = shown.startsWith(recordedText) ? shown.slice(recordedText.length).trimStart() : "";
  const ofCalls = await Promise.all(calls.map((call) => messagesOfCall(call, loop)));
  return [...dialogue, ...ofCalls.flat(), ...said("assistant", rest)];
}

async function messagesOfCall({ content, outcomes }: ModelCall, loop: Loop): Promise<PromptMessage[]> {
  const spoken: AssistantContent = [];
  const results: ToolResult[] = [];
  for (const [position, part] of content.entries()) {
    const providerOptions = part.providerMetadata;
    if (part.type === "reasoning" || (part.type === "text" && part.text !== "")) {
      spoken.push({ type: part.type, text: part.text, providerOptions });
    } else if (part.type === "tool-result") {
      const { toolCallId, toolName, result: value, isError } = part;
      const output = { type: isError ? "error-json" : "json", value } as const;
      spoken.push({ type: "tool-result", toolCallId, toolName, output, providerOptions });
    } else if (part.type === "tool-call") {
      const { toolCallId, toolName, providerExecuted } = part;
      const input = parseInput(part.input);
      spoken.push({ type: "tool-call", toolCallId, toolName, input, providerExecuted, providerOptions });
      const outcome = outcomes.get(position);
      const output = outcome && (await outputOf(outcome, loop, { toolName, toolCallId, input }));
      if (output) results.push({ type: "tool-result", toolCallId, toolName, output });
    }
  }
  const messages: PromptMessage[] = spoken.length > 0 ? [{ role: "assistant", content: spoken }] : [];
  return results.length > 0 ? [...messages, { role: "tool", content: results }] : messages;
}

/** A tool's `toModelOutput` may keep things from the model, so it applies here too. */
async function outputOf(
  outcome: Outcome,
  { ctx, tools }: Loop,
  { toolName, ...call }: { toolName: string; toolCallId: string; input: unknown },
): Promise<ToolResult["output"]> {
  if ("error" in outcome) return { type: "error-text", value: outcome.error };
  const { output } = outcome;
  const tool = tools?.[toolName];
  if (!tool?.toModelOutput) {
    return typeof output === "string" ? { type: "text", value: output } : { type: "json", value: jsonOf(output) };
  }
  try {
    const made = await tool.toModelOutput({ ...call, output });
    if (made.type !== "content") return made;
    const texts = made.value.map((part) => (part.type === "text" ? part.text : "[A file]"));
    return { type: "text", value: texts.join("\n") };
  } catch (error) {
    // The result may be that of an older version of the tool. Throwing would fail every turn whose history has it.
    ctx.log.warn("toModelOutput threw for an earlier turn's result, so the model does not get it", { toolName, error });
    return { type: "text", value: UNREADABLE_RESULT };
  }
}

function jsonOf(value: unknown): Json {
  try {
    return toJsonValue(value);
  } catch {
    return UNREADABLE_RESULT;
  }
}

/** For an answer that was taken back. Its words go, and what its tools did cannot. */
export function toolCallsIn(messages: PromptMessage[]): PromptMessage[] {
  return messages.flatMap((message): PromptMessage[] => {
    if (message.role === "tool") return [message];
    if (message.role !== "assistant" || !message.content.some(({ type }) => type === "tool-call")) return [];
    return [{ role: "assistant", content: message.content.filter(({ type }) => type !== "text") }];
  });
}

export function withoutResults(messages: PromptMessage[]): PromptMessage[] {
  const output = { type: "text", value: "The call has run. Its result is left out for its size." } as const;
  return messages.map((message) => {
    if (message.role !== "tool") return message;
    const content = message.content.map((part) =>
      part.type === "tool-result" && part.output.type !== "error-text" ? { ...part, output } : part,
    );
    return { role: "tool", content };
  });
}
