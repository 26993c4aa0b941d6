import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { type Context, defineAgent, type Step } from "longhaul";
import { type Deed, newId, record } from "./ledger.ts";
import { loop } from "./loop.ts";
import { type Act, AGENT, COUNTED_AGENT, childOf, chunkOf, type Plan, questionOf, resultOf, unsigned } from "./plan.ts";
import { watchMemory } from "./probes.ts";

/** Acts out the plan in its message, and writes all that it does to the ledger. */
async function perform(ctx: Context): Promise<string> {
  const { label, acts }: Plan = JSON.parse(ctx.text);
  const run = newId();
  const note = (deed: Deed): void => record({ ...deed, label, run });
  note({ did: "start", taskId: ctx.taskId });
  if (acts[0]?.do === "loop") return loop(ctx, label, acts[0].from, note);
  ctx.signal.addEventListener("abort", () => note({ did: "stop" }));
  watchMemory(label, ctx);

  async function execute(step: number, act: Act, { idempotencyKey: key, attempt, signal }: Step): Promise<string> {
    const execution = newId();
    note({ did: "begin", step, execution, key });
    if (act.do !== "step") await once(signal, "abort");
    else {
      for (let chunk = 0; chunk < act.chunks; chunk++) {
        await ctx.artifact("output").write(chunkOf(step, chunk, run));
        await delay(act.pauseMs);
      }
      if (act.failsOnce && attempt === 1) throw new Error("The first attempt fails, as planned.");
    }
    note({ did: "finish", step, execution });
    return execution;
  }

  async function approve(index: number, changes?: boolean): Promise<string> {
    const isFirstRun = changes && (await ctx.step(`first run at ${index}`, () => run)) === run;
    const prompt = questionOf(label, index) + (isFirstRun ? "@first" : "");
    const decision = await ctx.approval(String(index), prompt);
    note({ did: "approved", prompt, note: decision.note });
    return unsigned(decision.note);
  }

  const results: string[] = [];
  for (const [index, act] of acts.entries()) {
    const name = String(index);
    if (act.do === "step" || act.do === "hold") {
      note({ did: "get", step: index, execution: await ctx.step(name, (step) => execute(index, act, step)) });
    }
    if (act.do === "note") await ctx.artifact("notes").write(`${index} `);
    if (act.do === "ask") results.push((await ctx.ask(name, questionOf(label, index))).text);
    if (act.do === "approval") results.push(await approve(index, act.changes));
    if (act.do === "sleep") await ctx.sleep(name, act.ms);
    if (act.do === "call") {
      const { artifacts } = await ctx.call(name, AGENT, JSON.stringify(childOf(label, index, act)), {
        stream: act.stream,
      });
      results.push(artifacts.find(({ artifactId }) => artifactId === "result")?.parts[0]?.text ?? "");
    }
  }
  return resultOf(results);
}

export default [AGENT, COUNTED_AGENT].map((name) =>
  defineAgent({
    name,
    description: "Does what the plan in its message says.",
    skills: { perform: { description: "Acts out a plan", run: perform } },
  }),
);
