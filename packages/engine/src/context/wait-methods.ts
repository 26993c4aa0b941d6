import {
  type Answer,
  type ApprovalOptions,
  type Content,
  type Context,
  type Decision,
  dataOf,
  durationSchema,
  type Reading,
  readInput,
  readValue,
  textOf,
  toJsonSchema,
  type WaitOptions,
  WaitTimeoutError,
} from "@longhaul/agent";
import type { WaitKind, WaitOutcome } from "@longhaul/lifecycle";
import { MAX_ID_LENGTH, type Message } from "@longhaul/protocol";
import { z } from "zod";
import { toParts } from "../content.ts";
import { checked, Fault, quote } from "../fault.ts";
import type { Replay } from "../replay.ts";
import { changedKind } from "../waits.ts";

type Options<Data> = ApprovalOptions & { schema?: z.ZodType<Data> };

interface Asking<Data, Value> {
  kind: WaitKind;
  name: string;
  prompt?: Content;
  options: Options<Data> | undefined;
  /** Undefined for an outcome that belongs to another kind of wait. */
  read: (outcome: WaitOutcome) => Reading<Value> | undefined;
}

const optionsSchema = z
  .strictObject({
    timeout: durationSchema.optional(),
    schema: z.instanceof(z.ZodType, { error: "expected a zod 4 schema" }).optional(),
    role: z.string().min(1).max(MAX_ID_LENGTH).optional(),
  })
  .prefault({});

export function waitMethods(replay: Replay): Pick<Context, "ask" | "requireAuth" | "approval" | "sleep" | "receive"> {
  function ask<Data>(
    name: string,
    question: Content,
    options: Options<Data> & { schema: z.ZodType<Data> },
  ): Promise<Answer<Data>>;
  function ask(name: string, question: Content, options?: WaitOptions): Promise<Answer>;
  function ask(name: string, prompt: Content, options?: Options<unknown>): Promise<Answer<unknown>> {
    return waitFor(replay, {
      kind: "question",
      name,
      prompt,
      options,
      read: (outcome) => readAnswer(outcome, options?.schema),
    });
  }

  function approval<Data>(
    name: string,
    prompt: string,
    options: Options<Data> & { schema: z.ZodType<Data> },
  ): Promise<Decision<Data | undefined>>;
  function approval(name: string, prompt: string, options?: ApprovalOptions): Promise<Decision>;
  function approval(name: string, prompt: string, options?: Options<unknown>): Promise<Decision<unknown>> {
    return waitFor(replay, {
      kind: "approval",
      name,
      prompt,
      options,
      read: (outcome) => readDecision(outcome, options?.schema),
    });
  }

  const readPlain = (message: Message | undefined): Reading<Answer> | undefined =>
    message && { ok: true, value: plainAnswer(message) };

  return {
    ask,
    approval,

    requireAuth: (name, prompt, options) =>
      waitFor(replay, {
        kind: "auth",
        name,
        prompt,
        options,
        read: (outcome) => readPlain(outcome.type === "answer" ? outcome.message : undefined),
      }),

    receive: (name, options) =>
      replay.guard(() => {
        if (!replay.head.inbox)
          throw new Fault(
            "agent_misuse",
            `The wait ${quote(name)} reads the inbox, and the agent has none. Set inbox: true.`,
          );
        const read = (outcome: WaitOutcome): Reading<Answer> | undefined =>
          readPlain(outcome.type === "mail" ? replay.journal.mail[outcome.index] : undefined);
        return waitFor(replay, { kind: "message", name, options, read });
      }),

    sleep: (shortName, until) =>
      replay.guard(async (frame) => {
        const name = replay.names.take(frame, "wait", shortName);
        const what = `The length of the sleep ${quote(name)}`;
        const end =
          until instanceof Date
            ? { expiresAt: checked(z.date(), until, what).getTime() }
            : { timeoutMs: checked(durationSchema, until, what) };
        await replay.waits.wait(frame.lifetime, { name, kind: "sleep", ...end });
      }),
  };
}

/**
 * The gateway refuses what the JSON Schema rules out. What only the zod schema can see, such as a refinement, gets this
 * far; then the wait opens again, with the reason.
 */
function waitFor<Data, Value>(
  replay: Replay,
  { kind, prompt: content, read, ...asking }: Asking<Data, Value>,
): Promise<Value> {
  return replay.guard(async (frame) => {
    const name = replay.names.take(frame, "wait", asking.name);
    const options = checked(optionsSchema, asking.options, `An option of the wait ${quote(name)}`);
    if (options.role !== undefined && kind !== "approval") {
      throw new Fault("agent_misuse", `The wait ${quote(name)} has a role, which only an approval can require.`);
    }
    const schema = options.schema && toJsonSchema(options.schema, "input");
    const parts = kind === "message" ? [] : toParts(content, `The prompt of ${quote(name)}`).parts;

    for (let round = 1, prompt = parts; ; round++) {
      const request = {
        name: round === 1 ? name : `${name}#${round}`,
        kind,
        prompt,
        schema,
        role: options.role,
        timeoutMs: options.timeout,
      };
      const outcome = await replay.waits.wait(frame.lifetime, request);
      if (outcome.type === "expired") throw new WaitTimeoutError(request.name);
      const reading = read(outcome);
      if (!reading) throw changedKind(name);
      if (reading.ok) return reading.value;
      prompt = [{ text: `That answer does not fit: ${reading.problem}.` }, ...parts];
    }
  });
}

function plainAnswer(message: Message): Answer {
  return { text: textOf(message), data: dataOf(message), message };
}

function readAnswer(outcome: WaitOutcome, schema: z.ZodType | undefined): Reading<Answer<unknown>> | undefined {
  if (outcome.type !== "answer") return undefined;
  const answer = plainAnswer(outcome.message);
  const data = schema ? readInput(outcome.message, schema) : { ok: true as const, value: answer.data };
  return data.ok ? { ok: true, value: { ...answer, data: data.value } } : data;
}

function readDecision(outcome: WaitOutcome, schema: z.ZodType | undefined): Reading<Decision<unknown>> | undefined {
  if (outcome.type !== "decision") return undefined;
  const { approved, note, by } = outcome;
  if (!schema) return { ok: true, value: { approved, note, by, data: outcome.data } };
  const data = approved ? readValue(outcome.data, schema) : { ok: true as const, value: undefined };
  return data.ok ? { ok: true, value: { approved, note, by, data: data.value } } : data;
}
