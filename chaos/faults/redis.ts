import { setTimeout as delay } from "node:timers/promises";
import type { Random } from "../random.ts";
import type { RedisSet } from "../system/redis.ts";
import type { Fault } from "./fault.ts";

/** One at a time, and each waits until every replica is back: with two servers gone, Redis itself can lose writes. */
const toRedis =
  (harm: (redis: RedisSet, random: Random) => Promise<unknown>): Fault =>
  ({ redis }, random) => ({
    target: "redis",
    async run(): Promise<undefined> {
      await harm(redis, random);
      await redis.whenWhole();
    },
  });

export const REDIS_FAULTS: Record<string, Fault> = {
  "kill-redis": toRedis(async (redis, random) => {
    const { server, whenReplaced } = await redis.pickMaster(random);
    await server.kill();
    await whenReplaced();
    await redis.revive(server);
  }),
  // Too quick for a failover.
  "restart-redis": toRedis(async (redis, random) => {
    const { server } = await redis.pickMaster(random);
    await server.kill();
    await redis.revive(server);
  }),
  "freeze-redis": toRedis(async (redis, random) => {
    const { server, whenReplaced } = await redis.pickMaster(random);
    server.signal("SIGSTOP");
    await whenReplaced();
    server.signal("SIGCONT");
  }),
  "flush-scripts": toRedis(async ({ servers }) => {
    for (let times = 0; times < 5; times++) {
      await Promise.all(servers.map((server) => server.call("script", "flush")));
      await delay(100);
    }
  }),
};

export const CLUSTER_FAULTS: Record<string, Fault> = {
  "move-slot": toRedis(async (redis, random) => redis.moveSlot?.(random)),
};
