import type { Context } from "@longhaul/agent";
import { addUsage } from "@longhaul/lifecycle";
import { z } from "zod";
import { checked, Fault } from "../fault.ts";
import type { Replay } from "../replay.ts";
import { unnamedStep } from "./step-methods.ts";

/** The totals are part of the task's head, which every commit carries. */
const MAX_COUNTERS = 50;

const amountsSchema = z.record(z.string().min(1).max(100), z.number().min(0).max(Number.MAX_SAFE_INTEGER).optional());

export function usageMethod(replay: Replay): Pick<Context, "addUsage"> {
  const counters = new Set(Object.keys(replay.head.usage ?? {}));
  return {
    addUsage: (amounts) =>
      unnamedStep(replay, "usage", (frame) => {
        const known: Record<string, number> = {};
        for (const [name, amount] of Object.entries(checked(amountsSchema, amounts, "The usage"))) {
          if (amount === undefined) continue;
          known[name] = amount;
          counters.add(name);
        }
        if (counters.size > MAX_COUNTERS) {
          throw new Fault(
            "limit_exceeded",
            `${frame.place} went past the limit of ${MAX_COUNTERS} kinds of usage in a task. Use fixed names, such as inputTokens.`,
          );
        }
        frame.attempt?.edits.push((change) => addUsage(change, known));
      }),
  };
}
