import { describeIssues, type Json, type Message } from "@longhaul/protocol";
import type { z } from "zod";

export type Reading<Value> = { ok: true; value: Value } | { ok: false; problem: string };

export function textOf(message: Pick<Message, "parts">): string {
  return message.parts.flatMap((part) => part.text ?? []).join("\n");
}

export function dataOf(message: Pick<Message, "parts">): Json | undefined {
  return message.parts.find((part) => part.data !== undefined)?.data;
}

/**
 * Reads a skill's input or a question's answer out of a message: the first data part; else the first text part that
 * holds JSON which fits; else the text itself, for a schema such as `z.enum(["yes", "no"])`.
 */
export function readInput<Value>(message: Pick<Message, "parts">, schema: z.ZodType<Value>): Reading<Value> {
  const data = dataOf(message);
  if (data !== undefined) return readValue(data, schema);

  const fromJson = message.parts.flatMap(({ text }) => parseJson(text)).map((value) => readValue(value, schema));
  const fitting = fromJson.find((reading) => reading.ok);
  if (fitting) return fitting;

  const fromText = readValue(textOf(message).trim(), schema);
  if (fromText.ok) return fromText;
  return (
    fromJson[0] ?? {
      ok: false,
      problem: `${fromText.problem} (the message has no data part, and its text is not JSON)`,
    }
  );
}

export function readValue<Value>(value: unknown, schema: z.ZodType<Value>): Reading<Value> {
  const result = schema.safeParse(value);
  return result.success ? { ok: true, value: result.data } : { ok: false, problem: describeIssues(result.error) };
}

function parseJson(text: string | undefined): Json[] {
  try {
    return text === undefined ? [] : [JSON.parse(text.trim())];
  } catch {
    return [];
  }
}
