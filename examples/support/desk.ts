import { CallError, type Context, type Duration, defineAgent } from "longhaul";
import { z } from "zod";
import { chatModel, fillIn } from "../common/chat-model.ts";
import { charge, quote, refund, tracking } from "./contracts.ts";
import { orderNumberIn, PHRASES } from "./phrases.ts";
import { script } from "./script.ts";

const model = await chatModel(script);

const triage = {
  name: "triage",
  schema: z.object({
    language: z.enum(["en", "zh"]).describe("The language to answer in"),
    intent: z.enum(["order", "return", "payment", "other"]).describe("A request for a refund is a return"),
    orderNumber: z.string().nullable().describe("Only if the customer gave one"),
  }),
};

type Intent = Exclude<z.infer<typeof triage.schema>["intent"], "other">;
type Phrases = (typeof PHRASES)["en"];

/** Why a person has to take over. */
class Stuck extends Error {}

async function askForNumber(ctx: Context, say: Phrases): Promise<string> {
  for (const round of [1, 2, 3]) {
    const found = orderNumberIn((await ctx.ask(`order number ${round}`, say.askNumber)).text);
    if (found) return found;
  }
  throw new Stuck("The customer gave no order number.");
}

/** Calls whichever healthy agent has the skill. Its answer must fit the schema, and be about the same order. */
async function consult<Answer extends { orderId: string }>(
  ctx: Context,
  skill: string,
  request: { orderId: string; amount?: number },
  options: { schema: z.ZodType<Answer>; timeout?: Duration },
): Promise<Answer> {
  const { data } = await ctx.call(skill, { skill }, { data: request }, options);
  if (data.orderId !== request.orderId) throw new Stuck(`${skill} answered about order ${data.orderId}.`);
  return data;
}

async function findFacts(ctx: Context, intent: Intent, orderId: string, say: Phrases): Promise<object> {
  const timeout = "1m";
  const { order } = await consult(ctx, "track-order", { orderId }, { schema: tracking, timeout });
  if (!order) return { outcome: "no such order", orderId };
  if (intent === "order") return { outcome: order.status, orderId, item: order.item };

  if (intent === "payment") {
    const { charged } = await consult(ctx, "check-payment", { orderId }, { schema: charge, timeout });
    if (charged !== order.total) throw new Stuck(`${charged} was charged for an order of ${order.total}.`);
    return { outcome: "paid", orderId, amount: charged };
  }

  const { returnable, amount } = await consult(ctx, "quote-return", { orderId }, { schema: quote, timeout });
  if (!returnable) return { outcome: "not returnable", orderId };
  if (amount > order.total) throw new Stuck(`A refund of ${amount} was quoted for an order of ${order.total}.`);
  ctx.progress(say.refunding);
  // No timeout: a manager may take days.
  const { receipt } = await consult(ctx, "refund", { orderId, amount }, { schema: refund });
  return receipt ? { outcome: "refunded", orderId, amount, receipt } : { outcome: "refund declined", orderId };
}

/** The operator's note is the answer. */
async function handOver(ctx: Context, why: string, say: Phrases): Promise<string> {
  await ctx.artifact("notice").end(say.handOver);
  const { note } = await ctx.approval("hand over", `${why} Answer in your note. The customer wrote: ${ctx.text}`);
  return note || say.closed;
}

export default defineAgent({
  name: "support",
  description: "A shop's customer service, in English and Chinese.",
  skills: {
    help: {
      description: "Ask about an order, a return or a payment",
      examples: ["I want to return my laptop.", "我的订单1003到哪里了？"],
      async run(ctx) {
        const { language, intent, orderNumber } = await ctx.step("triage", ({ signal }) =>
          fillIn(
            model,
            triage,
            [
              ["system", "Sort this message to a shop."],
              ["user", ctx.text],
            ],
            signal,
          ),
        );
        const say = PHRASES[language];
        if (intent === "other") return say.offTopic;

        let facts: object;
        try {
          const orderId = orderNumberIn(orderNumber ?? "") ?? (await askForNumber(ctx, say));
          facts = await findFacts(ctx, intent, orderId, say);
        } catch (error) {
          if (error instanceof CallError || error instanceof Stuck) return handOver(ctx, error.message, say);
          throw error;
        }

        return ctx.step("answer", async ({ signal }) => {
          const system = `Answer the customer briefly in ${say.language}, from these facts alone:\n${JSON.stringify(facts)}`;
          const answer = ctx.artifact("result");
          for await (const { text } of await model.stream(
            [
              ["system", system],
              ["user", ctx.text],
            ],
            { signal },
          )) {
            if (text) await answer.write(text);
          }
          await answer.end("");
        });
      },
    },
  },
});
