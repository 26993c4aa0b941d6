import { type JournalEntry, mergeUsage, type TimelineEntry, type Usage } from "@longhaul/task";
import { z } from "zod";
import { isoTime } from "../../iso-time.ts";
import { amountsSchema } from "../queries/usage.ts";
import { hideSecrets } from "./result-json.ts";

const MAX_ATTEMPTS_SHOWN = 100;
const MAX_ERROR_LENGTH = 2000;

export const usageListSchema = z
  .array(z.object({ model: z.string().optional(), amounts: amountsSchema }))
  .describe("One entry for each model, and one for usage that named none.");

export const outcomeSchema = z
  .enum(["succeeded", "failed", "unfinished"])
  .describe("What is unfinished still runs, waits to be tried again, or was stopped.");

export const attemptSchema = z.object({
  number: z.int().describe("From 1. An attempt that follows a crash or a deploy has the number of the one cut off."),
  outcome: outcomeSchema,
  startedAt: z.iso.datetime().optional(),
  endedAt: z.iso.datetime().optional(),
  error: z.string().optional().describe("The message. The task's timeline has the stack trace."),
  usage: usageListSchema,
});
type Attempt = z.output<typeof attemptSchema>;

export type EndedStep = Extract<JournalEntry, { type: "step" | "step-failed" }>;

/** A task's attempts. The journal has those that succeeded, and the timeline all that is known of the others. */
export class Attempts {
  readonly #byStep: Map<string, Map<string, Attempt>> = new Map();

  constructor(timeline: TimelineEntry[]) {
    // Steps before the latest restart can have the same names.
    for (const entry of timeline.slice(timeline.findLastIndex(({ type }) => type === "restarted") + 1)) {
      if (entry.type === "usage") this.#add(entry.step, entry.attempt, entry.startedAt, entry.usage);
      if (entry.type !== "error" || entry.step === undefined) continue;
      const attempt = this.#add(entry.step, entry.attempt ?? 1, entry.startedAt);
      Object.assign(attempt, { outcome: "failed", endedAt: isoTime(entry.at), error: viewError(entry.message) });
    }
  }

  /** The steps that have attempts, in the order in which they were first heard of. */
  get steps(): string[] {
    return [...this.#byStep.keys()];
  }

  addEnd(end: EndedStep): void {
    if (end.type === "step") {
      const attempt = this.#add(end.name, end.attempts, end.startedAt, end.usage);
      Object.assign(attempt, { outcome: "succeeded", endedAt: isoTime(end.at) });
    } else if (!this.#byStep.has(end.name)) {
      // A rerun keeps a failure that was caught, but not the timeline.
      const attempt = this.#add(end.name, end.attempts, undefined);
      Object.assign(attempt, { outcome: "failed", endedAt: isoTime(end.at), error: viewError(end.error.message) });
    }
  }

  /** A step's latest attempts, and the usage of them all. */
  of(step: string): { attempts: Attempt[]; usage: Usage[] } {
    const all = [...(this.#byStep.get(step)?.values() ?? [])];
    all.sort((a, b) => a.number - b.number || (a.startedAt ?? "").localeCompare(b.startedAt ?? ""));
    return { attempts: all.slice(-MAX_ATTEMPTS_SHOWN), usage: mergeUsage(all.flatMap(({ usage }) => usage)) };
  }

  #add(step: string, number: number, startedAt: number | undefined, usage: Usage[] = []): Attempt {
    const attempts = this.#byStep.get(step) ?? new Map<string, Attempt>();
    const key = `${number} ${startedAt}`;
    const attempt = attempts.get(key) ?? { number, outcome: "unfinished", startedAt: isoTime(startedAt), usage: [] };
    attempt.usage = mergeUsage([...attempt.usage, ...usage]);
    this.#byStep.set(step, attempts.set(key, attempt));
    return attempt;
  }
}

function viewError(message: string): string {
  const hidden = hideSecrets(message);
  return hidden.length > MAX_ERROR_LENGTH ? `${hidden.slice(0, MAX_ERROR_LENGTH)}…` : hidden;
}
