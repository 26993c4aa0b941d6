import {
  CallError,
  type CallOptions,
  type CallResult,
  type CallTarget,
  type Content,
  type Context,
  timeLeftSchema,
  zodSchema,
} from "@longhaul/agent";
import { idSchema } from "@longhaul/protocol";
import { MAX_CALL_DEPTH } from "@longhaul/task";
import semver from "semver";
import { z } from "zod";
import { ChildCall } from "../child-call.ts";
import { toParts } from "../content.ts";
import { checked, Fault, quote } from "../fault.ts";
import { MAX_OPEN_CALLS } from "../limits.ts";
import type { Replay } from "../replay.ts";

export const targetSchema = z.preprocess(
  (target) => (typeof target === "string" ? { agent: target } : target),
  z
    .strictObject({
      agent: idSchema.optional(),
      skill: idSchema.optional(),
      version: z
        .string()
        .refine((range) => semver.validRange(range) !== null, 'expected a semver range, such as "^2.1"')
        .optional(),
    })
    .refine(({ agent, skill }) => (agent ?? skill) !== undefined, "name an agent or a skill"),
);

const optionsSchema = z
  .strictObject({
    timeout: timeLeftSchema.optional(),
    fallback: z.preprocess((targets) => [targets ?? []].flat(), z.array(targetSchema).max(100)).prefault([]),
    stream: z.boolean().optional(),
    contextId: idSchema.optional(),
    answer: z.custom<CallOptions["answer"]>((answer) => typeof answer === "function", "expected a function").optional(),
    schema: zodSchema.optional(),
  })
  .prefault({});

export function callMethods(replay: Replay): Pick<Context, "call"> {
  let open = 0;

  function call<Data>(
    name: string,
    target: CallTarget,
    input: Content,
    options: CallOptions & { schema: z.ZodType<Data> },
  ): Promise<CallResult<Data>>;
  function call(name: string, target: CallTarget, input: Content, options?: CallOptions): Promise<CallResult>;
  function call(
    shortName: string,
    first: CallTarget,
    input: Content,
    options?: CallOptions,
  ): Promise<CallResult<unknown>> {
    return replay.guard(async (frame) => {
      const name = replay.names.take(frame, "call", shortName);
      const { fallback, timeout, ...settings } = checked(
        optionsSchema,
        options,
        `An option of the call ${quote(name)}`,
      );
      const request = {
        ...settings,
        name,
        timeoutMs: timeout,
        parts: toParts(input, `The input of the call ${quote(name)}`).parts,
      };
      const target = checked(targetSchema, first, `The target of the call ${quote(name)}`);
      checkDepth(replay, name);
      checkOpen(name, ++open);

      let result = new ChildCall(replay, frame, { ...request, id: name, target }).run();
      for (const [index, next] of fallback.entries()) {
        result = result.catch((error) => {
          if (!(error instanceof CallError)) throw error;
          return new ChildCall(replay, frame, { ...request, id: `${name}#fallback${index + 1}`, target: next }).run();
        });
      }
      // A call that loses a race never settles.
      const stopWatching = frame.lifetime.onEnd(() => open--);
      return result.finally(() => {
        stopWatching();
        if (!frame.lifetime.ended) open--;
      });
    });
  }
  return { call };
}

export function checkDepth({ head }: Replay, name: string): void {
  if ((head.depth ?? 0) >= MAX_CALL_DEPTH) {
    throw new Fault(
      "limit_exceeded",
      `The call ${quote(name)} would be more than ${MAX_CALL_DEPTH} calls deep. Look for agents that call each other in a circle.`,
    );
  }
}

function checkOpen(name: string, open: number): void {
  if (open > MAX_OPEN_CALLS) {
    throw new Fault(
      "limit_exceeded",
      `The call ${quote(name)} is past the limit of ${MAX_OPEN_CALLS} that are open at once. Work in batches.`,
    );
  }
}
