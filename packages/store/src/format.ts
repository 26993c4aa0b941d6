import type { Redis } from "ioredis";
import semver from "semver";
import { reach } from "./connection.ts";
import { metaKey } from "./keys.ts";

/** Raise it, and migrate, whenever a release could not read what an earlier one stored. */
const FORMAT = 1;
const OLDEST_REDIS = "7.0.0";

/**
 * Checks that this build can work with the server and with what is stored under the prefix, which it claims if it is
 * new. Returns the number of partitions.
 */
export async function openFormat(redis: Redis, prefix: string, wantedPartitions: number | undefined): Promise<number> {
  const version = /^redis_version:(\S+)/m.exec(await reach(redis.info("server")))?.[1];
  if (version && semver.lt(version, OLDEST_REDIS)) {
    throw new Error(`REDIS_URL names Redis ${version}, and Longhaul needs ${OLDEST_REDIS} or later.`);
  }

  const own = JSON.stringify({ format: FORMAT, partitions: wantedPartitions ?? 1 });
  const found =
    (await reach(redis.get(metaKey(prefix)))) ?? (await reach(redis.set(metaKey(prefix), own, "NX", "GET")));
  const { format, partitions }: { format: number; partitions: number } = JSON.parse(found ?? own);
  if (format !== FORMAT) {
    throw new Error(
      `The data under the prefix "${prefix}" has format ${format}, and this Longhaul reads format ${FORMAT}. Upgrade Longhaul, or set another LONGHAUL_PREFIX.`,
    );
  }
  if (wantedPartitions !== undefined && wantedPartitions !== partitions) {
    throw new Error(
      `LONGHAUL_PARTITIONS is ${wantedPartitions}, but the data under the prefix "${prefix}" has ${partitions}. Unset it, or set another LONGHAUL_PREFIX.`,
    );
  }
  return partitions;
}
