import semver from "semver";
import { type Connection, reach } from "./connection.ts";
import { metaKey } from "./keys.ts";
import { infoOfMasters } from "./redis/nodes.ts";

/** Raise it, and migrate, whenever a release could not read what an earlier one stored. */
const FORMAT = 1;
export const OLDEST_REDIS = "7.0.0";
/** The slots of their hash tags fall on all three masters of a new cluster, four on each. */
const CLUSTER_PARTITIONS = 12;

/**
 * Checks that this build can work with the server and with what is stored under the prefix, which it claims if it is
 * new. Returns the number of partitions.
 */
export async function openFormat(
  redis: Connection,
  prefix: string,
  wantedPartitions: number | undefined,
): Promise<number> {
  await checkServer(redis);

  const own = JSON.stringify({
    format: FORMAT,
    partitions: wantedPartitions ?? (redis.isCluster ? CLUSTER_PARTITIONS : 1),
  });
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

async function checkServer(redis: Connection): Promise<void> {
  for (const { redis_version: version, redis_mode, server_mode } of await infoOfMasters(redis, "server")) {
    // A hosted Redis may give only two numbers.
    if (semver.lt(semver.coerce(version) ?? OLDEST_REDIS, OLDEST_REDIS)) {
      throw new Error(`REDIS_URL names Redis ${version}, and Longhaul needs ${OLDEST_REDIS} or later.`);
    }
    // Valkey has the second name.
    const mode = redis_mode ?? server_mode;
    if (mode === "sentinel")
      throw new Error("REDIS_URL names a sentinel. Write redis+sentinel://host:port/master-name.");
    if (mode === "cluster" && !redis.isCluster) {
      throw new Error("REDIS_URL names a node of a cluster. Write redis+cluster://host:port.");
    }
  }
}
