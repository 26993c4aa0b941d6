import {
  type ApprovalOptions,
  type Content,
  notifyFields,
  type Reading,
  timeLeftSchema,
  toJsonSchema,
  WaitTimeoutError,
  zodSchema,
} from "@longhaul/agent";
import { MAX_ID_LENGTH } from "@longhaul/protocol";
import { requestDigest, type WaitKind, type WaitOutcome } from "@longhaul/task";
import { z } from "zod";
import { toParts } from "../content.ts";
import { checked, Fault, quote } from "../fault.ts";
import { type Notifier, startNotifying } from "../notifications.ts";
import { parseOnce, type Source } from "../parsing.ts";
import type { Replay } from "../replay.ts";
import { changedKind } from "../waits.ts";

export type Options<Data> = ApprovalOptions & { schema?: z.ZodType<Data> };

interface Asking<Data, Value> {
  kind: WaitKind;
  name: string;
  prompt?: Content;
  token?: string;
  options: Options<Data> | undefined;
  /** Undefined for an outcome that belongs to another kind of wait. */
  read: (outcome: WaitOutcome, parse: Parse) => Promise<Reading<Value>> | Reading<Value> | undefined;
}

/** Gives what a schema makes of a wait's outcome. */
export type Parse = <Data>(source: Source, schema: z.ZodType<Data>) => Promise<Reading<Data>>;

const optionsSchema = z
  .strictObject({
    timeout: timeLeftSchema.optional(),
    schema: zodSchema.optional(),
    role: z.string().min(1).max(MAX_ID_LENGTH).optional(),
    ...notifyFields,
  })
  .prefault({});

/**
 * The gateway refuses an answer that does not fit the JSON Schema. If only the zod schema refuses it, as a refinement
 * can, the wait opens again with the reason. An approval also opens again if it was decided for another prompt or role.
 */
export function waitFor<Data, Value>(
  replay: Replay,
  { kind, prompt: content, token, read, ...asking }: Asking<Data, Value>,
): Promise<Value> {
  return replay.guard(async (frame) => {
    const name = replay.names.take(frame, "wait", asking.name);
    const options = checked(optionsSchema, asking.options, `An option of the wait ${quote(name)}`);
    if (options.role !== undefined && kind !== "approval") {
      throw new Fault("agent_misuse", `The wait ${quote(name)} has a role, which only an approval can require.`);
    }
    const notifier = notifierOf(replay, kind, name, options);
    const schema = options.schema && toJsonSchema(options.schema, "input");
    const parts =
      kind === "message" || kind === "callback" ? [] : toParts(content, `The prompt of ${quote(name)}`).parts;

    for (let round = 1, prompt = parts; ; round++) {
      const request = {
        name: round === 1 ? name : `${name}#${round}`,
        kind,
        prompt,
        schema,
        token,
        role: options.role,
        timeoutMs: options.timeout,
      };
      const closed = replay.waits.wait(frame.lifetime, request);
      const stopNotifying = notifier && startNotifying(replay, frame, request, notifier);
      const outcome = await closed;
      stopNotifying?.();
      if (outcome.type === "expired") throw new WaitTimeoutError(request.name);
      if (outcome.type === "decision" && outcome.request !== undefined && outcome.request !== requestDigest(request)) {
        const next = `${name}#${round + 1}`;
        const isKnown = replay.journal.find(next) ?? replay.head.waits.find((wait) => wait.name === next);
        if (!isKnown) replay.warn("approval_changed", changedApproval(request.name));
        continue;
      }
      const reading = await read(outcome, (source, schema) =>
        parseOnce(replay, { name: request.name, source, schema }),
      );
      if (!reading) throw changedKind(name);
      if (reading.ok) return reading.value;
      prompt = [{ text: `That answer does not fit: ${reading.problem}.` }, ...parts];
    }
  });
}

function notifierOf(
  { agent }: Replay,
  kind: WaitKind,
  name: string,
  own: z.output<typeof optionsSchema>,
): Notifier | undefined {
  const defaults = kind === "approval" ? agent.approvals : undefined;
  const { notify = defaults?.notify, remindEvery: remindEveryMs = defaults?.remindEvery } = own;
  if (notify && kind !== "approval" && kind !== "question") {
    throw new Fault("agent_misuse", `The wait ${quote(name)} has notify, which only an approval or a question takes.`);
  }
  if (notify === undefined && remindEveryMs !== undefined) {
    throw new Fault("agent_misuse", `The wait ${quote(name)} has remindEvery, and no notify to remind anyone with.`);
  }
  return notify ? { notify, remindEveryMs } : undefined;
}

function changedApproval(name: string): string {
  return `The approval ${quote(name)} was decided for another prompt or role than the code now gives, so it is asked again. If the prompt has values that change, get them in a step.`;
}
