import { type Script, serveStandIn } from "./stand-in.ts";

export type { Prompt, Reply, Script } from "./stand-in.ts";

/** What any OpenAI-compatible client needs. */
export interface Endpoint {
  baseURL: string;
  apiKey: string;
  model: string;
}

/**
 * The model that OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL name. With none of them set, a stand-in on loopback
 * that answers from `script`.
 *
 * @example
 * const { model, ...connection } = await modelEndpoint(({ user }) => `You said: ${user}`);
 * const openai = new OpenAI(connection);
 */
export async function modelEndpoint(script: Script): Promise<Endpoint> {
  const [baseURL, apiKey, model] = ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"].map(
    (name) => process.env[name]?.trim() || undefined,
  );
  if (!baseURL && !apiKey && !model) {
    console.warn("The model is a scripted stand-in. For a real one, set OPENAI_API_KEY and OPENAI_MODEL.");
    return { baseURL: await serveStandIn(script), apiKey: "none", model: "scripted-stand-in" };
  }
  if (!model) throw new Error("Set OPENAI_MODEL too, or unset OPENAI_API_KEY and OPENAI_BASE_URL to use the stand-in.");
  if (!baseURL && !apiKey) throw new Error("OPENAI_MODEL is set, so set OPENAI_API_KEY or OPENAI_BASE_URL too.");
  // Local servers need no key, but clients insist on one.
  return { baseURL: baseURL ?? "https://api.openai.com/v1", apiKey: apiKey ?? "none", model };
}
