// A stand-in for a shop's back end.
import { FatalError } from "longhaul";

interface Order {
  item: string;
  total: number;
}

const ORDERS: Map<string, Order> = new Map([
  ["A1", { item: "kettle", total: 40 }],
  ["B2", { item: "espresso machine", total: 650 }],
]);

function lookUp(orderId: string): Order {
  const order = ORDERS.get(orderId.toUpperCase());
  if (!order) throw new FatalError(`There is no order ${orderId}.`);
  return order;
}

/** The same key gives the same receipt, as with a real payment API. */
function refund(orderId: string, idempotencyKey: string): { refunded: number; receipt: string } {
  return { refunded: lookUp(orderId).total, receipt: idempotencyKey.slice(0, 8) };
}

export const shop = { lookUp, refund };
