import { ChatPromptTemplate } from "@langchain/core/prompts";
import { defineAgent } from "longhaul";
import { fromRunnable, messagesOf } from "longhaul/langchain";
import { z } from "zod";
import { chatModel } from "../common/chat-model.ts";
import { script } from "./script.ts";

const model = await chatModel(script);

const article = z.object({ text: z.string().min(1), language: z.string().min(1) });
const EXAMPLE = JSON.stringify({
  text: "The harbour reopens on Monday. A storm had closed it for nine days. Ferries will run as before.",
  language: "French",
});

function prompt(system: string): ChatPromptTemplate {
  return ChatPromptTemplate.fromMessages([
    ["system", system],
    ["user", "{text}"],
  ]);
}

const summariser = defineAgent({
  name: "summariser",
  description: "Summarises text.",
  skills: {
    summarise: fromRunnable(prompt("Summarise the text in one sentence.").pipe(model), {
      description: "Summarise the message",
      toInput: ({ text }) => ({ text }),
    }),
  },
});

const translator = defineAgent({
  name: "translator",
  description: "Translates text.",
  skills: {
    translate: fromRunnable(prompt("Translate the text into {language}. Give only the translation.").pipe(model), {
      description: "Translate `text` into `language`",
      input: article,
    }),
  },
});

const editor = defineAgent({
  name: "editor",
  description: "Talks a text over with you, and remembers what was said.",
  // A message waits for the answer to the one before it.
  serial: true,
  skills: {
    chat: fromRunnable(model, {
      description: "Go on with the conversation that the contextId names",
      toInput: async (ctx) => [{ role: "system", content: "You are a concise editor." }, ...(await messagesOf(ctx))],
    }),
  },
});

const digest = defineAgent({
  name: "digest",
  description: "Summarises a text, then translates the summary.",
  skills: {
    digest: {
      description: "Summarise `text` in `language`",
      input: article,
      examples: [EXAMPLE],
      async run(ctx, { text, language }) {
        const summary = await ctx.call("summary", { skill: "summarise" }, text, { stream: true });
        const request = { data: { text: summary.text, language } };
        await ctx.call("translation", { skill: "translate" }, request, { stream: true });
      },
    },
  },
});

export default [digest, summariser, translator, editor];
