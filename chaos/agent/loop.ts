import type { Context } from "longhaul";
import { type Deed, newId } from "./ledger.ts";
import type { Plan } from "./plan.ts";

const PASSES_A_GENERATION = 40;
const CHUNKS_A_PASS = 4;

/** Runs a step and sleeps, for ever. It leaves `ctx.signal` alone, so that workers may keep it in their caches. */
export async function loop(ctx: Context, label: string, from: number, note: (deed: Deed) => void): Promise<never> {
  const to = from + PASSES_A_GENERATION;
  for (let step = from; step < to; step++) {
    const execution = await ctx.step(`pass ${step}`, async ({ idempotencyKey: key }) => {
      const id = newId();
      note({ did: "begin", step, execution: id, key });
      await ctx.artifact("pass").replace(`${step} `);
      for (let chunk = 0; chunk < CHUNKS_A_PASS; chunk++) await ctx.artifact("pass").write(`${newId()} `.repeat(20));
      return id;
    });
    note({ did: "get", step, execution });
    await ctx.sleep(`pause ${step}`, 100);
  }
  return ctx.restart(JSON.stringify({ label, acts: [{ do: "loop", from: to }] } satisfies Plan));
}
