import { defineAgent, FatalError, WaitTimeoutError } from "longhaul";
import { z } from "zod";
import { startFarm } from "./farm.ts";

const farm: string = process.env.FARM_URL ?? (await startFarm());

const report = z.discriminatedUnion("status", [
  z.object({ status: z.literal("done"), video: z.url() }),
  z.object({ status: z.literal("failed"), reason: z.string() }),
]);

export default defineAgent({
  name: "animator",
  description: "Has a render farm make a video, however long that takes.",
  skills: {
    render: {
      description: "Render the scene that the message describes",
      examples: ["A paper boat on a pond"],
      async run(ctx) {
        const rendered = await ctx.callback("rendered", { schema: report, timeout: "2d" });

        await ctx.step("submit", async ({ idempotencyKey, signal }) => {
          const response = await fetch(`${farm}/jobs`, {
            method: "POST",
            headers: { "Content-Type": "application/json", "Idempotency-Key": idempotencyKey },
            body: JSON.stringify({ scene: ctx.text, notify: rendered.url }),
            signal,
          });
          if (!response.ok) throw response;
        });
        ctx.progress("The farm has the job.");

        // No worker holds the task from here until the farm posts to the URL.
        const result = await rendered.wait().catch((error: unknown) => {
          throw error instanceof WaitTimeoutError ? new FatalError("The farm did not answer in two days.") : error;
        });
        if (result.status === "failed") throw new FatalError(`The render failed: ${result.reason}`);
        await ctx.artifact("video").end({ url: result.video, mediaType: "video/mp4" });
      },
    },
  },
});
