import { END, interrupt, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { type Decision, defineAgent } from "longhaul";
import { nodeContext, runGraph } from "longhaul/langgraph";
import { z } from "zod";
import { fillIn } from "../common/chat-model.ts";
import { model } from "./model.ts";
import { imageSchema, publicationSchema } from "./team.ts";

const MAX_DRAFTS = 3;

const review = {
  name: "review",
  schema: z.object({ good: z.boolean(), feedback: z.string().describe("What the copywriter must change") }),
};

const State = new StateSchema({
  product: z.string(),
  market: z.string(),
  copy: z.string(),
  drafts: z.number().default(0),
  image: imageSchema,
  verdict: review.schema.optional(),
  declined: z.string().optional(),
  url: z.string().optional(),
});
type State = typeof State.State;
type Update = Promise<typeof State.Update>;

async function research({ product }: State): Update {
  const { text } = await nodeContext().call("call", { skill: "market-research" }, product);
  return { market: text };
}

async function write({ product, market, copy, verdict, drafts }: State): Update {
  const revision = verdict ? `\nLast draft: ${copy}\nFeedback: ${verdict.feedback}` : "";
  const brief = `Product: ${product}\nMarket: ${market}${revision}`;
  const { text } = await nodeContext().call("call", { skill: "copywriting" }, brief, { stream: true });
  return { copy: text, drafts: drafts + 1 };
}

async function illustrate({ product, market }: State): Update {
  const ctx = nodeContext();
  const { artifacts } = await ctx.call("call", { skill: "image-generation" }, `${product}. ${market}`);
  const image = imageSchema.parse(artifacts[0]?.parts[0]);
  await ctx.artifact("image").end(image);
  return { image };
}

async function judge({ market, copy, image }: State): Update {
  const work = `Market: ${market}\nCopy: ${copy}\nImage: ${Buffer.from(image.raw, "base64")}`;
  const instructions = "Review this advertisement. It must suit its market and its image, and ask the reader to act.";
  return {
    verdict: await fillIn(model, review, [
      ["system", instructions],
      ["user", work],
    ]),
  };
}

async function signOff({ copy, verdict }: State): Update {
  const doubts = verdict?.good ? "" : `\n\nThe review still says: ${verdict?.feedback}`;
  const { approved, note }: Decision = interrupt({ approval: `Publish this campaign?\n\n${copy}${doubts}` });
  return approved ? {} : { declined: note || "The campaign was not signed off." };
}

async function publish({ copy, image }: State): Update {
  const options = { schema: publicationSchema };
  const { data } = await nodeContext().call("call", { skill: "publishing" }, { data: { copy, image } }, options);
  return { url: data.url };
}

const graph = new StateGraph(State)
  .addNode({ research, write, illustrate, judge, signOff, publish })
  .addEdge(START, "research")
  .addEdge("research", "write")
  .addEdge("research", "illustrate")
  // The two run in one superstep, so the review waits for both. A later draft comes alone.
  .addEdge("write", "judge")
  .addEdge("illustrate", "judge")
  .addConditionalEdges("judge", ({ verdict, drafts }) => (verdict?.good || drafts >= MAX_DRAFTS ? "signOff" : "write"))
  .addConditionalEdges("signOff", ({ declined }) => (declined ? END : "publish"))
  .compile();

export default defineAgent({
  name: "campaign",
  description: "Runs an advertising campaign, from research to publication.",
  skills: {
    launch: {
      description: "Launch a campaign for the product that the message describes",
      examples: ["A folding bicycle"],
      async run(ctx) {
        const { declined, url, copy } = await runGraph(ctx, "campaign", graph, { product: ctx.text });
        return declined ? ctx.reject(declined) : { url, copy };
      },
    },
  },
});
