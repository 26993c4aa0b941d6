import { setTimeout as delay } from "node:timers/promises";
import { expect } from "vitest";
import { takeDue } from "../support/agenda.ts";
import { Calls, claimTask, createRunHost, isTerminal, Operations, Run } from "../support/source/engine.ts";
import { foldArtifacts } from "../support/source/protocol.ts";
import { agentThat, clientOf, log } from "./harness.ts";

const actor = { type: "worker", id: "w" };

export const writer = agentThat(
  async (ctx) => {
    await ctx.step("greet", () => ctx.artifact("text").write("colour: "));
    const { text } = await ctx.ask("colour", "Which colour?");
    await ctx.step("name it", () => ctx.artifact("text").write(text));
  },
  { name: "writer" },
);

/** Calls the agent that its message names. */
const parent = agentThat(async (ctx) => `got ${(await ctx.call("letter", ctx.text, "ask", { stream: true })).text}`);
const agents = { test: parent, writer };

/** What the parent's caller is to see, whatever crashes. */
export const RIGHT = { questions: 1, texts: ["colour: red", "got colour: red"] };

/** The number of each commit, and whether the crash comes after it. It has no end. */
export function* crashPoints() {
  for (let at = 1; ; at++) yield* [false, true].map((after) => ({ at, after }));
}

/**
 * Takes a parent and its child to their end, one run or agenda entry at a time, in the roles of worker and caller. Whoever
 * makes commit number `crash.at` dies just before it, or just after. There is no queue, so a takeover needs no wait.
 */
export async function play(store, target, crash) {
  const client = clientOf(store);
  const commit = store.tasks.commit.bind(store.tasks);
  const manifests = Object.values(agents).map(({ manifest }) => manifest);
  await store.registry.announce({ id: "w", manifests, slots: 64, startedAt: 0, leaseMs: 1e12 });
  const { id } = await client.start(target);
  const tasks = new Set([id]);
  let commits = 0;
  let run;
  let answering = false;
  store.tasks.commit = async (change, ...rest) => {
    const dies = !answering && ++commits === crash.at;
    const result = dies && !crash.after ? undefined : await commit(change, ...rest);
    if (result?.outcome === "applied") tasks.add(change.head.id);
    if (!dies) return result;
    run?.abandon();
    throw new Error("crash");
  };
  const survive = (error) => void expect(error.message).toBe("crash");
  const { sendMessage } = new Operations({ store, log }).run;
  const calls = new Calls({ store, sendMessage, actor, log, pushAllow: ["127.0.0.1"] });

  while (!isTerminal((await store.tasks.get(id)).head.state)) {
    for (const taskId of tasks) {
      const record = await store.tasks.get(taskId);
      const { wake, phase } = record.head.run;
      if (phase === "idle") continue;
      const claim = (change) => claimTask(change, { wake, worker: "w" });
      const claimed = await store.tasks.update(record, { actor, operation: "claim" }, claim).catch(survive);
      if (!claimed) continue;
      const agent = agents[record.head.agent];
      const host = createRunHost({ store, calls, agent, head: claimed.version.head, log });
      run = new Run({ host, agent, claimed: claimed.version, workerId: "w", log, debug: false });
      await run.run();
      run = undefined;
    }
    for (const lease of [...(await takeDue(store, "child")), ...(await takeDue(store, "parent"))]) {
      const [taskId, key] = lease.entry.id.split(":");
      const record = await store.tasks.get(taskId);
      const work =
        lease.entry.lane === "child" ? calls.checkChild(record, key, lease.signal) : calls.updateParent(record);
      await work.then((next) => lease.settle(next), survive);
      lease.abandon();
    }
    if ((await store.tasks.get(id)).head.state === "input-required") {
      answering = true;
      await client.start("red", { taskId: id });
      answering = false;
    }
    // An entry that was cut off comes due again when its lease ends.
    store.clock.skip(5000);
    await delay(0);
  }
  store.tasks.commit = commit;

  const task = await client.get(id);
  expect(foldArtifacts((await client.events(id)).flatMap(({ artifactUpdate }) => artifactUpdate ?? []))).toEqual(
    task.artifacts,
  );
  const questions = task.history.filter(({ role }) => role === "ROLE_AGENT").length;
  const texts = task.artifacts.map(({ parts }) => parts[0].text);
  return { crashed: commits >= crash.at, localTasks: tasks.size, seen: { questions, texts } };
}
