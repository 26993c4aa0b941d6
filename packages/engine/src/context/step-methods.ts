import { type BinaryLike, createHash } from "node:crypto";
import {
  type Context,
  durationSchema,
  type RaceResult,
  retrySchema,
  type Step,
  type StepOptions,
} from "@longhaul/agent";
import { z } from "zod";
import { checked, Fault, quote } from "../fault.ts";
import type { Frame } from "../frame.ts";
import type { Edit } from "../outbox.ts";
import { race } from "../race.ts";
import type { Replay } from "../replay.ts";

/** The longest delay that Node's timers take. */
const MAX_TIMEOUT_MS: number = 2 ** 31 - 1;

const timeoutSchema = durationSchema.pipe(z.number().min(1).max(MAX_TIMEOUT_MS, "a step's timeout is at most 24 days"));
export const formerlySchema = z.array(z.string().min(1)).max(100).optional();
const optionsSchema = z.strictObject({
  retry: z.unknown().optional(),
  timeout: timeoutSchema.optional(),
  limit: z.string().optional(),
  formerly: formerlySchema,
});

export function stepMethods(replay: Replay): Pick<Context, "step" | "scope" | "race"> {
  const { names } = replay;
  return {
    step: (shortName, code, options) =>
      replay.guard((frame) =>
        namedStep(replay, frame, { shortName, code, options }, (former) => names.take(frame, "step", former)),
      ),

    scope: (shortName, code) =>
      replay.guard((frame) => {
        const name = names.take(frame, "scope", shortName);
        requireFunction(code, name);
        return frame.child(name).run(code);
      }),

    race: <Branches extends Record<string, () => unknown>>(shortName: string, branches: Branches) =>
      replay.guard((frame) => {
        const name = names.take(frame, "race", shortName);
        const entries = Object.entries(branches ?? {});
        if (entries.length === 0) throw new Fault("agent_misuse", `The race ${quote(name)} has no branches.`);
        for (const [key, code] of entries) requireFunction(code, `${name}/${key}`);
        // The compiler cannot see that the value is the one that the winning key's function returned.
        return race(replay, frame, name, branches) as Promise<RaceResult<Branches>>;
      }),
  };
}

/** Runs a step that the author named. `fullNameOf` turns each name in its `formerly` into the name that it was stored under. */
export function namedStep<Result>(
  { names, steps, journal, agent }: Replay,
  frame: Frame,
  { shortName, code, options }: { shortName: string; code: (step: Step) => unknown; options?: StepOptions },
  fullNameOf: (former: string) => string,
): Promise<Result> {
  const name = names.take(frame, "step", shortName);
  requireFunction(code, name);
  const what = `An option of the step ${quote(name)}`;
  const {
    retry: ownRetry,
    timeout,
    limit,
    formerly = [],
  } = options === undefined ? {} : checked(optionsSchema, options, what);
  const retry = ownRetry ? checked(retrySchema(agent.manifest.retry), ownRetry, what) : agent.manifest.retry;
  const formerNames = formerly.map(fullNameOf);
  const recordedAs = [name, ...formerNames].find((known) => journal.find(known)) ?? name;
  return steps.step(frame, { name: recordedAs, firstName: formerNames[0], code, retry, timeoutMs: timeout, limit });
}

/**
 * For context methods that take no name: runs `code` as a step named by `label` and a count. Inside a step, whose own
 * result is recorded, it just runs.
 *
 * Parallel branches with plain awaits can get here in another order on replay. `subject` gives what the call is about,
 * and calls are counted for each subject, so that they cannot get each other's results.
 */
export function unnamedStep<Result>(
  replay: Replay,
  label: string,
  code: (frame: Frame) => Promise<Result> | Result,
  subject?: () => BinaryLike,
): Promise<Result> {
  return replay.guard((frame) => {
    if (frame.attempt) return code(frame);
    let shortName = `#${label} ${frame.count(label)}`;
    // A task that release 0.1 began has these steps stored under the label and count alone.
    if (subject && !replay.journal.find(frame.nameOf(shortName))) {
      const exact = `${label} ${createHash("sha256").update(subject()).digest("hex").slice(0, 16)}`;
      shortName = `#${exact} ${frame.count(exact)}`;
    }
    const name = replay.names.take(frame, "step", shortName);
    const run = (): unknown => replay.guard(code);
    return replay.steps.step<Result>(frame, { name, code: run, retry: replay.agent.manifest.retry });
  });
}

/** The same, for a method that only changes the task. The change is stored even if the executor ends without awaiting it. */
export function unnamedEdit(replay: Replay, frame: Frame, label: string, edit: Edit): Promise<void> {
  const name = replay.names.take(frame, "step", `#${label} ${frame.count(label)}`);
  return replay.steps.step(frame, { name, edit, code: () => {}, retry: replay.agent.manifest.retry });
}

export function requireFunction(code: unknown, name: string): void {
  if (typeof code === "function") return;
  throw new Fault(
    "agent_misuse",
    `${quote(name)} needs a function, so that a replay can decide whether to run it. Write () => work(), not work().`,
  );
}
