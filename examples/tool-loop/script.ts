import type { Prompt, Reply } from "../common/model.ts";

/** What the scripted stand-in says when no real model is set. */
export function script({ messages }: Prompt): Reply {
  const heard = messages.filter(({ role }) => role === "user" || role === "tool").map(({ content }) => content);
  const latest = heard.at(-1) ?? "";
  const orderId = heard.map((text) => text.match(/\b[A-Z]\d+\b/i)?.[0]).find(Boolean);

  if (latest.includes('"receipt"')) {
    const { refunded, receipt } = JSON.parse(latest);
    return `I have refunded ${refunded}. It should reach your account within five working days. Your receipt is ${receipt}.`;
  }
  if (/declined|no order/.test(latest)) return `I am sorry, I cannot refund that. ${latest}`;
  if (!orderId) return { toolCalls: [{ name: "askCustomer", arguments: { question: "What is your order number?" } }] };
  if (latest.includes('"total"')) return { toolCalls: [{ name: "refund", arguments: { orderId } }] };
  return { text: "Let me look at your order.", toolCalls: [{ name: "lookUp", arguments: { orderId } }] };
}
