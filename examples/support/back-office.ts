import { defineAgent, FatalError } from "longhaul";
import { z } from "zod";
import { aboutOrder, charge, quote, refund, tracking } from "./contracts.ts";
import { findOrder, loadOrder, payBack } from "./shop.ts";

const RETURN_DAYS = 30;
const LARGE_REFUND = 200;

export const orders = defineAgent({
  name: "orders",
  description: "Knows where each order is.",
  skills: {
    "track-order": {
      description: "Look an order up",
      input: aboutOrder,
      output: tracking,
      run: async (ctx, { orderId }) => ({ orderId, order: (await ctx.step("find", () => findOrder(orderId))) ?? null }),
    },
  },
});

export const returns = defineAgent({
  name: "returns",
  description: "Applies the return policy.",
  skills: {
    "quote-return": {
      description: "Say whether an order can be returned, and for how much",
      input: aboutOrder,
      output: quote,
      async run(ctx, { orderId }) {
        const { total, daysSinceDelivery } = await ctx.step("load", () => loadOrder(orderId));
        const returnable = daysSinceDelivery !== undefined && daysSinceDelivery <= RETURN_DAYS;
        return { orderId, returnable, amount: returnable ? total : 0 };
      },
    },
  },
});

export const payments = defineAgent({
  name: "payments",
  description: "Knows what was paid, and pays it back.",
  skills: {
    "check-payment": {
      description: "Say what was charged for an order",
      input: aboutOrder,
      output: charge,
      run: async (ctx, { orderId }) => ({ orderId, charged: (await ctx.step("load", () => loadOrder(orderId))).total }),
    },
    refund: {
      description: `Pay an amount back. Above ${LARGE_REFUND}, a manager decides`,
      input: aboutOrder.extend({ amount: z.number().positive() }),
      output: refund,
      // The approval is here and not at the desk, so that no caller can go around it.
      async run(ctx, { orderId, amount }) {
        const { total, item } = await ctx.step("load", () => loadOrder(orderId));
        if (amount > total) throw new FatalError(`Only ${total} was paid for order ${orderId}.`);
        if (amount > LARGE_REFUND) {
          const { approved } = await ctx.approval("large refund", `Refund ${amount} for order ${orderId}, a ${item}?`);
          if (!approved) return { orderId, receipt: null };
        }
        // Keyed by the order and not by the step, so that a second request pays nothing more.
        return { orderId, receipt: await ctx.step("pay", () => payBack(amount, `refund-${orderId}`)) };
      },
    },
  },
});
