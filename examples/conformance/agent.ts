import { type Context, defineAgent } from "longhaul";

const FILE = { filename: "output.txt", mediaType: "text/plain" };
const TEXT = "Generated text content";

const ASK = Symbol("ask for input");

/** What to do, by the start of a message's id. The first that fits is taken. */
const BEHAVIOURS: [prefix: string, act: typeof ASK | ((ctx: Context) => unknown)][] = [
  ["tck-input-required", ASK],
  ["tck-artifact-text", (ctx) => ctx.artifact("output").end(TEXT)],
  ["tck-artifact-file-url", (ctx) => ctx.artifact("output").end({ ...FILE, url: "https://example.com/output.txt" })],
  ["tck-artifact-file", (ctx) => ctx.artifact("output").end({ ...FILE, raw: btoa(TEXT) })],
  ["tck-artifact-data", (ctx) => ctx.artifact("output").end({ data: { key: "value", count: 42 } })],
  ["tck-message-response", (ctx) => ctx.reply("Direct message response")],
  ["tck-reject-task", (ctx) => ctx.reject("The message asked for a rejection.")],
  ["tck-", () => {}],
  ["test-resubscribe-message-id", (ctx) => ctx.sleep("work", "10s")],
];

export default defineAgent({
  name: "conformance",
  description: "Behaves as the A2A conformance kits expect, going by the start of each message's id.",
  // The kits use one id for many requests, and expect a message with no id to be refused.
  dedupe: false,
  strict: true,
  inputModes: ["*/*"],
  skills: {
    conform: {
      description: "Completes, rejects, replies or asks, as the message's id says",
      tags: ["conformance"],
      async run(ctx): Promise<void> {
        let { message } = ctx;
        for (let turn = 1; ; turn++) {
          const act = BEHAVIOURS.find(([prefix]) => message.messageId.startsWith(prefix))?.[1] ?? ASK;
          if (act !== ASK) return void (await act(ctx));
          ({ message } = await ctx.ask(`turn ${turn}`, "Send another message to go on."));
        }
      },
    },
  },
});
