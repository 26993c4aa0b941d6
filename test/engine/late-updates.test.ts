import { expect, test } from "vitest";
import { eventually, startRedis } from "../support/index.ts";
import { createRunHost } from "../support/source/engine.ts";
import { A2AError } from "../support/source/protocol.ts";
import { serve } from "./harness.ts";

test("a late update logs an unexpected error, but not an outage or a task that is gone", async () => {
  const { store, send } = await serve(await startRedis(), () => "done");
  const record = await store.tasks.get((await send()).id);
  const logged = [];
  const host = createRunHost({ store, head: record.head, log: { error: (fields) => logged.push(fields) } });
  const unexpected = new TypeError("broken");
  for (const error of [new A2AError("UNAVAILABLE", "away"), new A2AError("TASK_NOT_FOUND", "gone"), unexpected]) {
    host.updateLater(record, { actor: { type: "worker", id: "w" }, operation: "late-usage" }, () => {
      throw error;
    });
  }
  await eventually(() => expect(logged).toEqual([{ err: unexpected, taskId: record.head.id }]));
});
