import { expect, test } from "vitest";
import { pauseTask } from "../../packages/lifecycle/src/index.ts";
import { startRedis } from "../support/index.ts";
import { startProxy } from "../support/proxy.ts";
import { openTestStore, serve } from "./harness.ts";

test("an update that is to outlast outages also outlasts one in the read after a conflict", async () => {
  const redis = await startRedis();
  const agent = await serve(redis, (ctx) => ctx.ask("name", "Who?"));
  const { id } = await agent.send();
  await agent.settled(id, "input-required");
  const proxy = await startProxy(redis);
  const store = await openTestStore(proxy, agent.prefix);
  const stale = { ...(await store.tasks.read(id)), revision: "stale" };

  // The read names this key, and the commit does not.
  const lost = proxy.loseReplyTo(/:history/);
  const cause = { actor: { type: "operator", id: "ada" }, operation: "pause" };
  await Promise.all([lost, store.update(stale, cause, pauseTask, { persistUntil: new AbortController().signal })]);
  expect((await agent.store.tasks.read(id)).head.state).toBe("paused");
});
