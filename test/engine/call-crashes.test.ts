import { expect, test } from "vitest";
import { startRedis } from "../support/index.ts";
import { crashPoints, play, RIGHT } from "./call-crashes.ts";
import { openTestStore } from "./harness.ts";

const store = await openTestStore(await startRedis());

test("a crash of the parent, the child or the worker between them, at any commit, leaves one child and the right result", async () => {
  for (const crash of crashPoints()) {
    const { crashed, ...outcome } = await play(store, "writer", crash);
    expect({ crash, ...outcome }).toEqual({ crash, localTasks: 2, seen: RIGHT });
    if (!crashed) return expect(crash.at).toBeGreaterThan(15);
  }
});
