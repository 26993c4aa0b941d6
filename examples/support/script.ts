import type { Script } from "../common/model.ts";
import { orderNumberIn } from "./phrases.ts";

const INTENTS: [intent: string, words: RegExp][] = [
  ["return", /return|refund|退/i],
  ["payment", /pay|paid|charge|付|扣款/i],
  ["order", /order|where|parcel|订单|快递|到哪/i],
];

const ANSWERS: Record<string, [english: string, chinese: string]> = {
  "no such order": ["I cannot find order {orderId}.", "没有找到订单{orderId}。"],
  shipped: ["Order {orderId} is on its way.", "订单{orderId}已发货。"],
  delivered: ["Order {orderId} was delivered.", "订单{orderId}已送达。"],
  paid: ["You were charged {amount} for order {orderId}.", "订单{orderId}已付款{amount}。"],
  "not returnable": ["Order {orderId} cannot be returned now.", "订单{orderId}目前无法退货。"],
  refunded: ["We have refunded {amount} for order {orderId}.", "订单{orderId}已退款{amount}。"],
  "refund declined": ["The refund for order {orderId} was declined.", "订单{orderId}的退款未获批准。"],
};

/** What the stand-in says. It sorts messages by keywords, and answers from templates. */
export const script: Script = ({ system, user, tools }) => {
  if (tools.includes("triage")) {
    const triage = {
      language: /\p{Script=Han}/u.test(user) ? "zh" : "en",
      intent: INTENTS.find(([, words]) => words.test(user))?.[0] ?? "other",
      orderNumber: orderNumberIn(user) ?? null,
    };
    return { toolCalls: [{ name: "triage", arguments: triage }] };
  }
  const facts = JSON.parse(system.slice(system.indexOf("{")));
  const template = ANSWERS[facts.outcome]?.[system.includes("Chinese") ? 1 : 0] ?? "";
  return template.replace(/\{(\w+)\}/g, (_, name) => facts[name]);
};
