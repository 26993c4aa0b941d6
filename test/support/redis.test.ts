import { Redis } from "ioredis";
import { expect, test } from "vitest";
import { defer } from "./cleanup.ts";
import { startRedis } from "./redis.ts";

test("a killed Redis comes back on its port with its data", async () => {
  const redis = await startRedis();
  const client = new Redis(redis.url).on("error", () => {});
  defer(() => client.disconnect());
  await client.set("kept", "yes");
  const before = await client.info("server");

  await redis.restart();

  expect(await client.get("kept")).toBe("yes");
  expect(await client.info("server")).not.toContain(before.match(/run_id:\w+/)?.[0]);
});
