import { createClient } from "longhaul/client";
import { describe, expect, test } from "vitest";
import { startSdkAgent } from "./sdk-servers.ts";
import { collect, counted, DIALECTS, deltas, QUICK } from "./support.ts";

describe.concurrent.each(DIALECTS)("on the official SDK's server in $protocolVersion over $binding", (dialect) => {
  async function start(options?: { streaming: boolean }) {
    const server = await startSdkAgent(dialect.protocolVersion, options);
    return { server, agent: createClient(server.url, { ...QUICK, binding: dialect.binding }) };
  }

  test.each([true, false])("with streaming %s: results, direct messages, questions and failures", async (streaming) => {
    const { agent } = await start({ streaming });
    expect(await agent.send("3")).toMatchObject({ state: "TASK_STATE_COMPLETED", text: counted(3) });
    expect(deltas(await collect(agent.stream("3")))).toBe(counted(3));
    expect(deltas(await collect(agent.stream("brief")))).toBe("No artifact.");
    const direct = await agent.send("direct");
    expect([direct.text, direct.taskId]).toEqual(["just a message", undefined]);
    await expect(agent.send("fail")).rejects.toMatchObject({
      code: "TASK_FAILED",
      message: expect.stringContaining("Out of ink"),
    });

    const asked = await agent.send("ask");
    expect(asked.question).toEqual({ text: "Which colour?" });
    const stream = agent.stream("red", { replyTo: asked });
    const updates = await collect(stream);
    expect(deltas(updates)).toBe("red");
    expect(updates.filter(({ question }) => question)).toEqual([]);
    expect(await stream.result()).toMatchObject({ state: "TASK_STATE_COMPLETED", text: "colour: red" });
  });

  test("a stream that is cut again and again has no doubled or missing text, and runs once", async () => {
    const { server, agent } = await start();
    const updates = await collect(agent.stream("60"), ({ delta }) => delta && server.cutConnections());
    expect(deltas(updates)).toBe(counted(60));
    expect(updates.filter(({ withdrawn }) => withdrawn)).toEqual([]);
    expect(updates.at(-1)?.state).toBe("TASK_STATE_COMPLETED");
    expect(server.runs()).toBe(1);
  });

  test("attach follows a running task, and reads a finished one", async () => {
    const { agent } = await start();
    const { taskId = "" } = await agent.send("40", { wait: false });
    expect(deltas(await collect(agent.attach(taskId)))).toBe(counted(40));
    expect((await agent.attach(taskId).result()).text).toBe(counted(40));
  });

  test("cancel, list and refusals", async () => {
    const { agent } = await start();
    const { taskId = "" } = await agent.send("hang", { wait: false });
    expect((await agent.cancel(taskId)).status.state).toBe("TASK_STATE_CANCELED");
    const done = await agent.send("1");
    await expect(agent.cancel(done.taskId ?? "")).rejects.toMatchObject({ code: "TASK_NOT_CANCELABLE" });
    await expect(agent.getTask("unknown")).rejects.toMatchObject({ code: "TASK_NOT_FOUND" });
    if (dialect.protocolVersion === "1.0") expect((await agent.list()).tasks).toHaveLength(2);
    else await expect(agent.list()).rejects.toMatchObject({ code: "UNSUPPORTED_OPERATION" });
  });
});
