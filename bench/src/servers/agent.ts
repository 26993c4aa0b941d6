// The work, as a Longhaul agent. `longhaul worker` loads this file.
import { setTimeout as delay } from "node:timers/promises";
import { type Context, defineAgent } from "longhaul";
import { machineMs, readOrder } from "../orders.ts";

async function run(ctx: Context): Promise<string | undefined> {
  const { verb, count, gapMs } = readOrder(ctx.text);
  switch (verb) {
    case "steps": {
      let sum = 0;
      for (let index = 0; index < count; index++) sum += await ctx.step(`step ${index}`, () => index);
      return String(sum);
    }
    case "chunks":
      return ctx.step("stream", async () => {
        const output = ctx.artifact("output");
        for (let index = 0; index < count; index++) await output.write(`${index} `);
        return undefined;
      });
    case "ticks":
      return ctx.step("stream", async () => {
        const output = ctx.artifact("output");
        const start = machineMs();
        for (let index = 0; index < count; index++) {
          await delay(start + index * gapMs - machineMs());
          await output.write(`${machineMs()} `);
        }
        return undefined;
      });
    case "ask": {
      const answer = await ctx.ask("time", "What is the time?");
      return String(machineMs() - Number(answer.text));
    }
    case "idle":
      return ctx.step("wait", () => delay(count, ctx.text));
    default:
      return ctx.text;
  }
}

export default defineAgent({
  name: "bench",
  description: "Does the benchmark's work.",
  skills: { work: { description: "Echoes, runs steps, streams, asks or idles.", run } },
});
