// A stand-in for the shop's database and its bank.
import { FatalError } from "longhaul";

export interface Order {
  item: string;
  total: number;
  status: "shipped" | "delivered";
  daysSinceDelivery?: number;
}

const ORDERS: Map<string, Order> = new Map([
  ["1001", { item: "kettle", total: 40, status: "delivered", daysSinceDelivery: 3 }],
  ["1002", { item: "laptop", total: 900, status: "delivered", daysSinceDelivery: 10 }],
  ["1003", { item: "lamp", total: 65, status: "shipped" }],
]);

export function findOrder(orderId: string): Order | undefined {
  return ORDERS.get(orderId);
}

export function loadOrder(orderId: string): Order {
  const order = findOrder(orderId);
  if (!order) throw new FatalError(`There is no order ${orderId}.`, { code: "unknown_order" });
  return order;
}

/** A real bank pays once for each key, and gives the same receipt for a repeat. */
export function payBack(amount: number, idempotencyKey: string): string {
  return `${idempotencyKey}-${amount}`;
}
