import type { Operations } from "@longhaul/operations";
import type { Hono } from "hono";

/** `/healthz` says that the process is alive, and `/readyz` that it should get traffic. */
export function addHealthRoutes(app: Hono, operations: Operations): void {
  const headers = { "Cache-Control": "no-store" };
  app.get("/healthz", (c) => c.json({ status: "ok" }, 200, headers));
  app.get("/readyz", async (c) =>
    (await operations.ready())
      ? c.json({ status: "ok" }, 200, headers)
      : c.json({ status: "unavailable" }, 503, headers),
  );
}
