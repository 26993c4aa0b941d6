import type { Change } from "@longhaul/task";

const MOMENTS = ["before-record", "after-record"] as const;
/** Both come after the step's code has run. They differ in whether its result reached Redis. */
export type CrashMoment = (typeof MOMENTS)[number];

/** The crashes that a test has asked for. Each happens once. */
export class Crashes {
  readonly #planned: { step: string; moment: CrashMoment }[] = [];
  readonly #seen: Set<string> = new Set();

  plan(step: string, moment: CrashMoment): void {
    if (!MOMENTS.includes(moment)) throw new TypeError(`crashAt needs a moment: "${MOMENTS.join('" or "')}".`);
    this.#planned.push({ step, moment });
  }

  /** Whether the run that makes this change is to crash at this moment. If so, that crash counts as having happened. */
  isDue({ journal, cause }: Change, moment: CrashMoment): boolean {
    if (cause.actor.type !== "worker") return false;
    const steps = journal.flatMap((entry) => (entry.type === "step" || entry.type === "step-failed" ? entry.name : []));
    for (const step of steps) this.#seen.add(step);
    const index = this.#planned.findIndex((crash) => crash.moment === moment && steps.includes(crash.step));
    if (index >= 0) this.#planned.splice(index, 1);
    return index >= 0;
  }

  /** A test with a misspelt step would otherwise pass without any crash. */
  requireAllHappened(): void {
    const [missed] = this.#planned;
    if (!missed) return;
    throw new Error(
      `The crash at the step ${JSON.stringify(missed.step)} never happened. The steps that ended are ${JSON.stringify([...this.#seen].slice(0, 50))}.`,
    );
  }
}
