import type { BaseLanguageModelInput } from "@langchain/core/language_models/base";
import { ChatOpenAI } from "@langchain/openai";
import type { z } from "zod";
import { modelEndpoint, type Script } from "./model.ts";

/** LangChain's client for the configured model, or for a stand-in that follows `script`. */
export async function chatModel(script: Script): Promise<ChatOpenAI> {
  const { baseURL, apiKey, model } = await modelEndpoint(script);
  return new ChatOpenAI({ model, apiKey, configuration: { baseURL }, maxRetries: 2 });
}

/** Has the model fill in a form. It does so with a tool call, which more providers support than a JSON schema. */
export async function fillIn<Form extends z.ZodObject>(
  model: ChatOpenAI,
  form: { name: string; schema: Form },
  prompt: BaseLanguageModelInput,
  signal?: AbortSignal,
): Promise<z.output<Form>> {
  const filler = model.withStructuredOutput(form.schema, { name: form.name, method: "functionCalling" });
  return form.schema.parse(await filler.invoke(prompt, { signal }));
}
