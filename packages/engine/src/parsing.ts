import { candidatesOf, chooseReading, parsingOf, type Reading, toReading, withJsonForms } from "@longhaul/agent";
import { messageOf } from "@longhaul/infra";
import type { Message } from "@longhaul/protocol";
import type { JournalFact } from "@longhaul/task";
import type { z } from "zod";
import { Fault, quote } from "./fault.ts";
import type { Replay } from "./replay.ts";
import { isSameJson } from "./same-json.ts";
import { decodeValue, encodeValue } from "./values.ts";

type Parsed = Extract<JournalFact, { type: "parsed" }>;
type Path = (string | number)[];

/** What a schema is given: a message to find the value in, or the value itself. */
export type Source = { message: Pick<Message, "parts"> } | { value: unknown };

export interface ParseRequest<Value> {
  /** The name of the wait or call that the value came from. */
  name: string;
  call?: string;
  source: Source;
  schema: z.ZodType<Value>;
}

/**
 * Runs an author's schema once in a task's life. The verdict and the value go in the journal, and a replay takes them
 * from there, whatever the clock, chance or a deploy would make of the same input now.
 */
export async function parseOnce<Value>(replay: Replay, request: ParseRequest<Value>): Promise<Reading<Value>> {
  const { name, call, source } = request;
  const recorded = replay.journal.parsed.get(name);
  if (recorded) return recall(replay, request, recorded);

  const reading = await parse(replay, request);
  const verdict = reading.ok ? store(reading.value, source) : { problem: reading.problem };
  replay.outbox.pushBeforeSteps((change) => change.record({ type: "parsed", name, call, ...verdict }));
  return reading;
}

/** Runs a schema, which may be async. One that throws has refused the value. */
export function parse<Value>(replay: Replay, { name, source, schema }: ParseRequest<Value>): Promise<Reading<Value>> {
  async function read(value: unknown): Promise<Reading<Value>> {
    try {
      const parsing = parsingOf(withJsonForms(schema), value);
      return toReading(await parsing.schema.safeParseAsync(value, parsing.context));
    } catch (thrown) {
      // Its message may hold secrets, so only operators get it.
      const message = `The schema of ${quote(name)} threw an error: ${messageOf(thrown)}`;
      replay.warn("schema_threw", message);
      return { ok: false, problem: "its value could not be read" };
    }
  }
  async function readFirstFitting(): Promise<Reading<Value>> {
    if ("value" in source) return read(source.value);
    const readings: Reading<Value>[] = [];
    for (const candidate of candidatesOf(source.message)) {
      readings.push(await read(candidate));
      if (readings.at(-1)?.ok) break;
    }
    return chooseReading(source.message, readings);
  }
  return replay.scheduler.whileActive(readFirstFitting());
}

function rawValueOf(source: Source): unknown {
  return "value" in source ? source.value : candidatesOf(source.message)[0];
}

/** A value that the schema left as it was is not stored twice. */
function store(value: unknown, source: Source): Pick<Parsed, "value" | "remade"> {
  const raw = rawValueOf(source);
  // Encoding a long list takes tens of times its size, so the usual case does without.
  if (isSameJson(value, raw)) return {};
  const encoded = tryToEncode(value);
  if (encoded !== undefined) return encoded === tryToEncode(raw) ? {} : { value: encoded };
  const remade: Path[] = [];
  return { value: tryToEncode(withoutUnstorable(value, [], remade, new Set())), remade };
}

async function recall<Value>(replay: Replay, request: ParseRequest<Value>, recorded: Parsed): Promise<Reading<Value>> {
  if (recorded.problem !== undefined) return { ok: false, problem: recorded.problem };
  const holder = {
    root: recorded.value === undefined ? copyOf<Value>(rawValueOf(request.source)) : decodeValue<Value>(recorded.value),
  };
  if (!recorded.remade) return { ok: true, value: holder.root };

  const again = await parse(replay, request);
  if (!again.ok) {
    throw new Fault(
      "unstorable_value",
      `The schema of ${quote(request.name)} gave a class instance or a function, which cannot be stored, and now refuses the input that it made it from. Let the schema give plain data, and convert that in the skill.`,
    );
  }
  for (const path of recorded.remade) copyField(["root", ...path], { root: again.value }, holder);
  return { ok: true, value: holder.root };
}

function copyOf<Value>(raw: unknown): Value;
function copyOf(raw: unknown): unknown {
  return isSameJson(raw, raw) ? structuredClone(raw) : decodeValue(encodeValue(raw, "The schema accepted", Infinity));
}

/** Copies plain objects and arrays, with null in place of each part that cannot be stored. `paths` gets those places. */
function withoutUnstorable(value: unknown, path: Path, paths: Path[], seen: Set<unknown>): unknown {
  const isContainer =
    Array.isArray(value) || (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype);
  if (isContainer && !seen.has(value)) {
    seen.add(value);
    const inner = (key: string | number, field: unknown): unknown =>
      withoutUnstorable(field, [...path, key], paths, seen);
    if (Array.isArray(value)) return value.map((item, index) => inner(index, item));
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, inner(key, field)]));
  }
  if (tryToEncode(value) !== undefined) return value;
  paths.push(path);
  return null;
}

function copyField([key = "", ...rest]: Path, from: unknown, to: unknown): void {
  const field: unknown = Reflect.get(Object(from), key);
  if (rest.length === 0) Reflect.set(Object(to), key, field);
  else copyField(rest, field, Reflect.get(Object(to), key));
}

function tryToEncode(value: unknown): string | undefined {
  try {
    return encodeValue(value, "The schema gave", Infinity);
  } catch {
    return undefined;
  }
}
