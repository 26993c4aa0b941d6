import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { startSdkAgent } from "../client/sdk-servers.ts";
import { crashPoints, play, RIGHT, writer } from "../engine/call-crashes.ts";
import { openTestStore } from "../engine/harness.ts";
import { adminOf, registerAt } from "../outside/support.ts";
import { startEverything } from "../protocol/server.ts";
import { AgentClient, expectOneHistory, foldText } from "../support/agent-client.ts";
import { eventually, startRedis, userMessage } from "../support/index.ts";
import { createLab } from "../support/lab.ts";
import { fixture } from "../support/processes.ts";

const redis = await startRedis();

describe("a crash at any commit of a call to an outside agent", () => {
  /** Gives the crashes after which `count` had grown by more than `expected`. The result must be right after all. */
  async function crashEverywhere(far, count, expected) {
    const doubled = [];
    for (const crash of crashPoints()) {
      // The play skips time, and the agent's clock does not follow. A new store starts at the real time.
      const store = await openTestStore(redis);
      await adminOf(store).register("far", far);
      const before = await count();
      const { crashed, ...outcome } = await play(store, "far", crash);
      await store.close();
      expect({ crash, ...outcome }).toEqual({ crash, localTasks: 1, seen: RIGHT });
      if ((await count()) - before !== expected) doubled.push(crash);
      if (crashed) continue;
      expect(crash.at).toBeGreaterThan(10);
      return doubled;
    }
  }
  /** An SDK executor runs once for the first message, and once for the answer. */
  const onSdk = (far) => crashEverywhere(far, far.runs, 2);

  test("leaves one child on a Longhaul", async () => {
    const { url } = await startEverything([writer], { redisUrl: redis.url, prefix: randomUUID() });
    const far = new AgentClient(`${url}/agents/writer`);
    expect(await crashEverywhere(far, () => far.count(), 1)).toEqual([]);
  });

  test("leaves one child on the official SDK 1.0, which lists its tasks", async () => {
    expect(await onSdk(await startSdkAgent("1.0"))).toEqual([]);
  });

  test("leaves one child on the official SDK 0.3, if that is made to remember message ids", async () => {
    expect(await onSdk(await startSdkAgent("0.3", { remembers: true }))).toEqual([]);
  });

  test("leaves a second on an agent that does neither, but only just before the child's id is stored", async () => {
    expect(await onSdk(await startSdkAgent("0.3"))).toEqual([{ at: expect.any(Number), after: false }]);
  });
});

describe.concurrent("SIGKILL, with a task at every stage of a call,", () => {
  /** The agent `child` is reached both as a local agent and, over HTTP, as the outside agent `far`. */
  async function setUp() {
    const lab = createLab(redis);
    const start = (ROLE, HOLD) =>
      lab.worker({ args: [fixture("calls.ts")], env: { ROLE, HOLD, LONGHAUL_PUSH_ALLOW: "127.0.0.1" } });
    const [{ url }, parentWorker, childWorker] = await Promise.all([
      lab.gateway({ pushAllow: "127.0.0.1" }),
      start("parent", "yes"),
      start("child", "yes"),
    ]);
    const [parent, child] = ["parent", "child"].map((name) => new AgentClient(`${url}/agents/${name}`));
    const answerOf = (id) =>
      parent.reaches(id, "INPUT_REQUIRED").then(() => parent.start(userMessage("red", { taskId: id })));

    const register = (name, far) => registerAt(url, name, far);
    await register("far", child);

    /** Starts a task, and answers its question if `stage` lies past that. */
    async function begin(target, stage) {
      const id = await parent.start(userMessage(`${target} ${stage}`));
      const isAnswered = /answer|after/.test(stage);
      if (isAnswered) await answerOf(id);
      if (stage === "asking") await parent.reaches(id, "INPUT_REQUIRED");
      return { id, isAnswered };
    }

    async function finish({ id, isAnswered }) {
      if (!isAnswered) await answerOf(id);
      const { history } = await parent.reaches(id, "COMPLETED", 90_000);
      const frames = await parent.log(id);
      expectOneHistory(frames, "COMPLETED");
      expect(foldText(frames)).toEqual({ "letter/a": "colour: red", result: "got colour: red" });
      expect(history.filter(({ role }) => role === "ROLE_AGENT")).toHaveLength(1);
    }

    const stages = ["before", "writing", "asking", "answered", "after"];
    const tasks = await Promise.all(["child", "far"].flatMap((target) => stages.map((stage) => begin(target, stage))));
    const held = (worker) => worker.output().match(/held at/g)?.length;
    await eventually(() => held(parentWorker) === 4 && held(childWorker) === 4, { timeout: 60_000 });
    return { start, parentWorker, childWorker, child, register, begin, finish, tasks };
  }

  /** An SDK server on which the `nth` send, or its reply, never arrives. */
  async function losing(version, nth, what) {
    let sends = 0;
    let isLost = false;
    function intercept(request, response, next) {
      if (!/^(SendMessage|message\/send)$/.test(request.body.method) || ++sends !== nth) return next();
      response.end = () => {
        isLost = true;
      };
      if (what === "reply") next();
      else isLost = true;
    }
    return { ...(await startSdkAgent(version, { intercept, remembers: version === "0.3" })), isLost: () => isLost };
  }

  test("of the parent's worker leaves one child each, and the right result", async () => {
    const { start, parentWorker, childWorker, child, register, begin, finish, tasks } = await setUp();
    const [ownChildren, servers] = [tasks.length, []];
    for (const version of ["1.0", "0.3"]) {
      for (const [nth, stage] of [
        [1, "send"],
        [2, "answer"],
      ]) {
        for (const what of ["request", "reply"]) {
          const server = await losing(version, nth, what);
          const name = `sdk${servers.push(server)}`;
          await register(name, server);
          tasks.push(await begin(name, stage));
        }
      }
    }
    await eventually(() => servers.every(({ isLost }) => isLost()));

    await parentWorker.kill();
    childWorker.signal("SIGUSR2");
    await start("parent");
    await Promise.all(tasks.map(finish));
    expect(await child.count()).toBe(ownChildren);
    expect(servers.map(({ runs }) => runs())).toEqual(servers.map(() => 2));
  });

  test("of the child's worker leaves one child each, and the right result", async () => {
    const { start, parentWorker, childWorker, child, finish, tasks } = await setUp();
    await childWorker.kill();
    parentWorker.signal("SIGUSR2");
    await start("child");
    await Promise.all(tasks.map(finish));
    expect(await child.count()).toBe(tasks.length);
  });
});
