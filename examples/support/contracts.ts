// What the desk and the agents behind it say to each other.
import { z } from "zod";

export const aboutOrder = z.object({ orderId: z.string().regex(/^\d{4}$/) });

export const tracking = aboutOrder.extend({
  order: z.object({ item: z.string(), total: z.number(), status: z.enum(["shipped", "delivered"]) }).nullable(),
});

export const quote = aboutOrder.extend({ returnable: z.boolean(), amount: z.number().min(0) });

export const charge = aboutOrder.extend({ charged: z.number() });

export const refund = aboutOrder.extend({ receipt: z.string().nullable() });
