// `npm run fixture` runs this. It replaces the fixture of the present format, so never run it once that is released.
import { expect, test } from "vitest";
import { startRedis } from "../support/index.ts";
import { startReceiver } from "../support/receiver.ts";
import { connectTo, dump } from "./dump.ts";
import { makeEverything, openSmallStore, TASKS } from "./everything.ts";
import { writeFixture } from "./fixture.ts";

test("tasks in every state are dumped as a worker's crash would leave them", async () => {
  const redis = await startRedis();
  const receiver = await startReceiver(({ path }) => (path === "/gone" ? 410 : 503));
  const { ids } = await makeEverything(await openSmallStore(redis, "longhaul"), receiver);
  expect(Object.keys(ids).sort()).toEqual(Object.keys(TASKS).sort());
  writeFixture(ids, await dump(connectTo(redis), "longhaul"), receiver);
});
