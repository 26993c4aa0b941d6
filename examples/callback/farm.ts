// A stand-in for a render farm. It renders nothing, and calls back after five seconds.
import { setTimeout as delay } from "node:timers/promises";
import { Hono } from "hono";
import { serveOnLoopback } from "../common/loopback.ts";

async function render(id: string, notify: string): Promise<void> {
  await delay(5000);
  const body = JSON.stringify({ status: "done", video: `https://farm.example/${id}.mp4` });
  await fetch(notify, { method: "POST", headers: { "Content-Type": "application/json" }, body });
}

export function startFarm(): Promise<string> {
  console.warn("The render farm is a stand-in. To use your own, set FARM_URL.");
  const jobs: Set<string> = new Set();
  const app = new Hono().post("/jobs", async (c) => {
    const id = c.req.header("Idempotency-Key") ?? "";
    const { notify } = await c.req.json<{ notify: string }>();
    if (!jobs.has(id)) render(id, notify).catch((error: unknown) => console.warn("The farm's call failed:", error));
    jobs.add(id);
    return c.json({ id }, 202);
  });
  return serveOnLoopback(app);
}
