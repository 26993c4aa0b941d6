export type Language = "en" | "zh";

/** What the desk says without the model. */
export const PHRASES = {
  en: {
    language: "English",
    offTopic: "I can help with orders, returns and payments.",
    askNumber: "What is your order number? It has four digits.",
    refunding: "I am arranging your refund. A large one waits for a manager.",
    handOver: "I cannot finish this myself, so I have passed it to a colleague, who will answer here.",
    closed: "My colleague has closed your request.",
  },
  zh: {
    language: "Simplified Chinese",
    offTopic: "我可以帮您处理订单、退货和付款问题。",
    askNumber: "请问您的订单号是多少？订单号是四位数字。",
    refunding: "正在为您办理退款，大额退款需要经理审批。",
    handOver: "我暂时无法处理这个问题，已为您转接人工客服，请在此等待回复。",
    closed: "人工客服已关闭您的请求。",
  },
} satisfies Record<Language, Record<string, string>>;

/** Also finds the full-width digits that Chinese keyboards type. */
export function orderNumberIn(text: string): string | undefined {
  return text.normalize("NFKC").match(/(?<!\d)\d{4}(?!\d)/)?.[0];
}
