import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs, tool } from "ai";
import { defineAgent } from "longhaul";
import { durable, stepOf } from "longhaul/ai-sdk";
import { z } from "zod";
import { modelEndpoint } from "../common/model.ts";
import { script } from "./script.ts";
import { shop } from "./shop.ts";

const { model: modelId, ...connection } = await modelEndpoint(script);
const model = createOpenAICompatible({ name: "model", includeUsage: true, ...connection })(modelId);

const order = z.object({ orderId: z.string() });

export default defineAgent({
  name: "clerk",
  description: "Refunds orders. A manager approves refunds above 100.",
  skills: {
    help: {
      description: "Deal with a customer's request",
      examples: ["My kettle arrived broken. I want my money back."],
      async run(ctx) {
        const tools = {
          askCustomer: tool({
            description: "Ask the customer a question",
            inputSchema: z.object({ question: z.string() }),
            execute: async ({ question }) => (await ctx.ask("answer", question)).text,
          }),
          lookUp: tool({
            description: "Look up an order",
            inputSchema: order,
            execute: ({ orderId }) => shop.lookUp(orderId),
          }),
          refund: tool({
            description: "Refund an order in full",
            inputSchema: order,
            // The amount comes from the shop, so that the model cannot talk its way past the manager.
            needsApproval: ({ orderId }) => shop.lookUp(orderId).total > 100,
            execute: ({ orderId }, call) => shop.refund(orderId, stepOf(call).idempotencyKey),
          }),
        };

        // What the model says streams to the artifact `answer`.
        await generateText({
          ...durable(ctx, "chat", { model, tools, toolOptions: { askCustomer: { waits: true } } }),
          system: "You are a shop's clerk. Ask for the order number if you lack it. Look an order up before a refund.",
          prompt: ctx.text,
          stopWhen: stepCountIs(10),
        });
      },
    },
  },
});
