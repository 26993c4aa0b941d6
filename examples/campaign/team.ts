import { defineAgent, type Skill } from "longhaul";
import { fromRunnable } from "longhaul/langchain";
import { z } from "zod";
import { model } from "./model.ts";

export const imageSchema = z.object({ raw: z.base64(), mediaType: z.literal("image/svg+xml") });
export const publicationSchema = z.object({ url: z.url() });

function prompted(description: string): Skill {
  return fromRunnable(model, {
    description,
    toInput: ({ text }) => [
      ["system", description],
      ["user", text],
    ],
  });
}

export const researcher = defineAgent({
  name: "researcher",
  description: "Studies markets.",
  skills: { "market-research": prompted("Describe the market for a product in three sentences") },
});

export const copywriter = defineAgent({
  name: "copywriter",
  description: "Writes advertisements.",
  skills: { copywriting: prompted("Write an advertisement of under 50 words from a brief") },
});

export const publisher = defineAgent({
  name: "publisher",
  description: "A stand-in for an advertising platform. It publishes nothing.",
  skills: {
    publishing: {
      description: "Publish an advertisement",
      input: z.object({ copy: z.string(), image: imageSchema }),
      output: publicationSchema,
      run: (ctx) => ctx.step("publish", ({ idempotencyKey }) => ({ url: `https://ads.example/${idempotencyKey}` })),
    },
  },
});
