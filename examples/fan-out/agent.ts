import { type Context, defineAgent, type EndedTask, FatalError, type Step } from "longhaul";
import { z } from "zod";
import { startVendor } from "./vendor.ts";

const vendor: string = process.env.VENDOR_URL ?? (await startVendor()).url;

async function ask(method: string, path: string, { signal }: Step): Promise<unknown> {
  const response = await fetch(`${vendor}${path}`, { method, signal });
  if (!response.ok) throw response; // A 429 is tried again after its Retry-After.
  return response.json();
}

/** The booking's id is its step's key, so this also finds a booking whose step was cut off before it could return. */
async function undoBooking(ctx: Context, ended: EndedTask): Promise<void> {
  await ctx.step("release", (step) => ask("DELETE", `/bookings/${ended.idempotencyKey("book")}`, step));
}

export default defineAgent({
  name: "diligence",
  description: "Screens a company's contracts, and books a lawyer for the risky ones.",
  // The vendor allows 250 calls a second. This holds over all tasks and workers together.
  limits: { vendor: { rate: 200, per: "1s", burst: 20 } },
  skills: {
    screen: {
      description: "Screen the contracts numbered from 1 up to `contracts`",
      input: z.object({ contracts: z.int().min(1).max(10_000) }),
      examples: ['{"contracts": 2000}'],

      async run(ctx, { contracts }) {
        const ids = Array.from({ length: contracts }, (_, index) => index + 1);
        const verdicts = await ctx.map(
          "screen",
          ids,
          async (id, step) => z.object({ risky: z.boolean() }).parse(await ask("GET", `/contracts/${id}`, step)),
          { concurrency: 50, limit: "vendor", errors: "collect" },
        );
        // A contract that could not be screened goes to the lawyer too.
        const forReview = ids.filter((_, index) => !verdicts[index]?.ok || verdicts[index].value.risky);
        if (forReview.length === 0) return { forReview };

        await ctx.step("book", (step) => ask("PUT", `/bookings/${step.idempotencyKey}`, step));
        const question = `A lawyer is booked for ${forReview.length} contracts. Keep the booking? (yes or no)`;
        const { data } = await ctx.ask("confirm", question, { schema: z.enum(["yes", "no"]), timeout: "3d" });
        if (data === "no") throw new FatalError("The booking was not confirmed.");
        return { forReview };
      },

      onCancel: undoBooking,
      onFailure: undoBooking,
    },
  },
});
