import { defineAgent } from "longhaul";
import { createLonghaul } from "longhaul/server";
import { defer, startRedis } from "../support/index.ts";

async function run(ctx) {
  const [command, count] = ctx.text.split(" ");
  if (command === "ask") return (await ctx.ask("question", "Which colour?")).text;
  if (command === "reply") return ctx.reply("Hello");
  if (command === "extensions") return ctx.extensions.join();
  if (command === "references") return (await ctx.referencedTasks()).map(({ id }) => id).join();
  if (command !== "chunks") return ctx.artifact("echo").end(ctx.message.parts);
  await ctx.step("write", async () => {
    for (let index = 0; index < Number(count); index++) await ctx.artifact("chunks").write(`${index} `);
  });
}

/** Obeys `ask`, `reply`, `extensions`, `references` and `chunks N`, and echoes anything else. */
export function labAgent(name: string, options = {}) {
  return defineAgent({
    name,
    description: "Under test.",
    defaultSkill: "main",
    skills: { main: { description: "Main.", run }, hidden: { description: "Hidden.", extended: true, run } },
    ...options,
  });
}

/** The built package in this process, on every transport. The first agent is the default one. */
export async function startEverything(agents, options = {}) {
  const longhaul = await createLonghaul({
    redisUrl: options.redisUrl ?? (await startRedis()).url,
    logLevel: "error",
    port: 0,
    grpcPort: 0,
    defaultAgent: agents[0].manifest.name,
    ...options,
  });
  defer(() => longhaul.close());
  await longhaul.startWorker(agents);
  return { longhaul, ...(await longhaul.startGateway()) };
}
