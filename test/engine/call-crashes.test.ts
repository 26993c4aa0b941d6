import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { Calls } from "../../packages/calls/src/index.ts";
import { Run } from "../../packages/engine/src/index.ts";
import { claimTask, isTerminal } from "../../packages/lifecycle/src/index.ts";
import { foldArtifacts } from "../../packages/protocol/src/index.ts";
import { Writer } from "../../packages/store/src/index.ts";
import { startRedis } from "../support/index.ts";
import { agentThat, clientOf, log, openTestStore } from "./harness.ts";

const store = await openTestStore(await startRedis());
const client = clientOf(store);
const actor = { type: "worker", id: "w" };
const commit = store.commit.bind(store);

const agents = {
  test: agentThat(async (ctx) => `got ${(await ctx.call("letter", "writer", "go", { stream: true })).text}`),
  writer: agentThat(
    async (ctx) => {
      await ctx.step("greet", () => ctx.artifact("text").write("Dear "));
      const { text } = await ctx.ask("name", "To whom?");
      await ctx.step("name it", () => ctx.artifact("text").write(text));
    },
    { name: "writer" },
  ),
};
const manifests = Object.values(agents).map(({ manifest }) => manifest);
await store.registry.announce({ id: "w", manifests, slots: 64, startedAt: 0, leaseMs: 1e12 });

/**
 * Takes a parent and its child to their end, one run or chore at a time, in the roles of worker and caller. Whoever
 * makes commit number `crash.at` dies just before it, or just after. There is no queue, so a takeover needs no wait.
 */
async function play(crash) {
  const { id } = await client.start();
  const tasks = new Set([id]);
  let commits = 0;
  let run;
  let answering = false;
  store.commit = async (change, ...rest) => {
    const dies = !answering && ++commits === crash?.at;
    const result = dies && !crash.after ? undefined : await commit(change, ...rest);
    if (result?.outcome === "applied") tasks.add(change.head.id);
    if (!dies) return result;
    run?.abandon();
    throw new Error("crash");
  };
  const survive = (error) => void expect(error.message).toBe("crash");
  const calls = new Calls({ store, actor, log });

  for (let parent = await store.tasks.read(id); !isTerminal(parent.head.state); parent = await store.tasks.read(id)) {
    for (const taskId of tasks) {
      const record = await store.tasks.read(taskId);
      const { wake, phase } = record.head.run;
      if (phase === "idle") continue;
      const claim = (change) => claimTask(change, { wake, worker: "w", alone: true });
      const claimed = await store.update(record, { actor, operation: "claim" }, claim).catch(survive);
      if (!claimed) continue;
      run = new Run({
        store,
        calls,
        agent: agents[record.head.agent],
        claimed: claimed.version,
        writer: new Writer(),
        workerId: "w",
        log,
        debug: false,
      });
      await run.run();
      run = undefined;
    }
    for (const item of await store.due.take(0, 100)) {
      const record = await store.tasks.read(item.taskId);
      const chores = { parent: () => calls.updateParent(record), child: () => calls.lookAtChild(record, item) };
      await Promise.resolve(chores[item.kind]?.()).then(() => store.due.settle(item, undefined), survive);
    }
    if ((await store.tasks.read(id)).head.state === "input-required") {
      answering = true;
      await client.start("reader", { taskId: id });
      answering = false;
    }
    // A chore that was cut off comes due again when its lease ends.
    store.clock.skip(5000);
    await delay(0);
  }
  store.commit = commit;

  const task = await client.get(id);
  expect(foldArtifacts((await client.events(id)).flatMap(({ artifactUpdate }) => artifactUpdate ?? []))).toEqual(
    task.artifacts,
  );
  const questions = task.history.filter(({ role }) => role === "ROLE_AGENT").length;
  return {
    commits,
    outcome: { tasks: tasks.size, questions, texts: task.artifacts.map(({ parts }) => parts[0].text) },
  };
}

test("a crash of the parent, the child or the worker between them, at any commit, leaves one child and the right result", async () => {
  const right = { tasks: 2, questions: 1, texts: ["Dear reader", "got Dear reader"] };
  const { commits, outcome } = await play();
  expect(outcome).toEqual(right);
  expect(commits).toBeGreaterThan(15);
  for (let at = 1; at <= commits; at++) {
    for (const after of [false, true])
      expect({ at, after, ...(await play({ at, after })).outcome }).toEqual({ at, after, ...right });
  }
});
