import { defineAgent } from "longhaul";
import { createLonghaul, type LonghaulOptions } from "longhaul/server";
import { z } from "zod";
import { defer } from "./cleanup.ts";

/** An agent that sets everything a card can show, and has a skill for each state that a task can rest in. */
export const orders = defineAgent({
  name: "orders",
  title: "Orders – für alle",
  description: "Looks after orders.",
  version: "2.1.0",
  provider: { organization: "Example", url: "https://example.com" },
  documentationUrl: "https://example.com/docs",
  iconUrl: "https://example.com/icon.png",
  maxConcurrentTasks: 8,
  rateLimit: { requestsPerMinute: 6000 },
  serviceLevel: { availability: 0.999, latency: "2s" },
  retry: { attempts: 5 },
  metadata: { team: "payments", onCall: null, regions: [] },
  extensions: [{ uri: "urn:example:audit" }],
  defaultSkill: "echo",
  skills: {
    echo: { description: "Repeat the message", run: (ctx) => ctx.text },
    quote: {
      name: "Quote",
      description: "Price an order",
      tags: ["prices"],
      examples: ['{"items": 2}'],
      input: z.object({ items: z.int().min(1), note: z.unknown().optional() }),
      output: z.object({ cents: z.number() }),
      deadline: "1m",
      run: (_, { items }) => ({ cents: items * 250 }),
    },
    ask: { description: "Ask for a size", run: async (ctx) => (await ctx.ask("size", "Which size?")).text },
    refund: {
      description: "Refund, once approved",
      async run(ctx) {
        await ctx.step("look up", () => 1);
        return (await ctx.approval("manager", "Refund it?")).approved ? "Refunded" : "Kept";
      },
    },
    ship: {
      description: "Give out a URL for the carrier, and wait for it",
      async run(ctx) {
        const shipped = await ctx.callback("shipped", { schema: z.object({ parcel: z.string() }) });
        await ctx.artifact("url").write(shipped.url);
        await shipped.wait();
      },
    },
    fail: { description: "Fail", run: () => Promise.reject(new Error("No luck")) },
    writeOff: { description: "Write off a debt", extended: true, run: () => "Done" },
  },
});

/** A gateway and a worker for `orders` in this process, under a prefix of their own. Gives the gateway's URL. */
export async function serveOrders(redis: { url: string }, options: LonghaulOptions = {}): Promise<string> {
  const prefix = `orders-${crypto.randomUUID()}`;
  const longhaul = await createLonghaul({ redisUrl: redis.url, prefix, logLevel: "silent", ...options });
  defer(() => longhaul.close());
  await longhaul.startWorker([orders]);
  return (await longhaul.startGateway({ port: 0 })).url;
}
