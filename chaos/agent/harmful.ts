import { setTimeout as delay } from "node:timers/promises";
import { type Agent, defineAgent } from "longhaul";
import { HARMFUL_AGENT, type Harm, type Plan } from "./plan.ts";

const HARMS: Record<Harm, () => Promise<unknown>> = {
  throwing: () =>
    new Promise(() => {
      setTimeout(() => {
        throw new Error("Thrown in a timer, as planned.");
      });
    }),
  exiting: () => process.exit(7),
  async hogging(): Promise<never> {
    for (const kept: number[][] = []; ; await delay(5)) kept.push(new Array(4_000_000).fill(0.5));
  },
  async hanging(): Promise<never> {
    for (;;) await null;
  },
};

/** Its tasks would take their worker down. */
export const harmful: Agent = defineAgent({
  name: HARMFUL_AGENT,
  description: "Harms its worker.",
  skills: {
    harm: {
      description: "Does the harm in its plan",
      async run(ctx) {
        const { acts }: Plan = JSON.parse(ctx.text);
        for (const act of acts) {
          if (act.do === "harm") await ctx.step("harm", HARMS[act.how], { retry: { attempts: 2 } });
        }
      },
    },
  },
});
