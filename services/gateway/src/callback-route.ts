import { readJson } from "@longhaul/http";
import type { Operations } from "@longhaul/operations";
import { jsonSchema } from "@longhaul/protocol";
import type { Hono } from "hono";
import { z } from "zod";

export const callbackReceiptSchema = z.object({ received: z.literal(true) });

/** Where the URLs of `ctx.callback` lead. An outside job has no credential but the URL itself. */
export function addCallbackRoute(app: Hono, operations: Operations): void {
  app.post("/callbacks/:taskId/:token", async (c) => {
    await operations.postCallback(
      c.req.param(),
      async () => jsonSchema.parse((await readJson(c.req.raw)) ?? null),
      c.get("longhaulVisit").address,
    );
    return c.json({ received: true } satisfies z.infer<typeof callbackReceiptSchema>);
  });
}
