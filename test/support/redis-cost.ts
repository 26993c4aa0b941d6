import type { Redis } from "ioredis";

/** What a Redis does while `work` runs. Commands inside scripts count too. Only the time depends on the machine's load. */
export async function redisCost(redis: Redis, work: () => Promise<unknown>) {
  await redis.config("RESETSTAT");
  await work();
  const stats = await redis.info("stats", "commandstats");
  const read = (pattern: RegExp) => Number(pattern.exec(stats)?.[1]);
  return {
    commands: read(/total_commands_processed:(\d+)/),
    bytesIn: read(/total_net_input_bytes:(\d+)/),
    bytesOut: read(/total_net_output_bytes:(\d+)/),
    microseconds: [...stats.matchAll(/cmdstat_(?!config)\S+?,usec=(\d+)/g)].reduce(
      (sum, [, usec]) => sum + Number(usec),
      0,
    ),
  };
}
