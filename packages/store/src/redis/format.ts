import semver from "semver";
import { type Connection, reach } from "./connection.ts";
import { metaKey } from "./keys.ts";
import { infoOfMasters } from "./nodes.ts";

/** Raise it, and migrate, whenever a release could not read what an earlier one stored. */
export const FORMAT = 2;
export const OLDEST_REDIS = "7.0.0";
/** The slots of their hash tags fall on all three masters of a new cluster, four on each. */
const CLUSTER_PARTITIONS = 12;

/** What the key `meta` holds. The format stays 1 while processes of the first release may run, since they check it at start. */
export interface Meta {
  format: number;
  partitions: number;
  /** If the format was raised: when every process that was running has learned of it. */
  knownAt?: number;
}

/** Checks that this build can work with the server and with what is stored under the prefix, which it claims if it is new. */
export async function openFormat(
  redis: Connection,
  prefix: string,
  wantedPartitions: number | undefined,
): Promise<Meta> {
  await checkServer(redis);
  const own = { format: FORMAT, partitions: wantedPartitions ?? (redis.isCluster ? CLUSTER_PARTITIONS : 1) };
  const meta = await readMeta(redis, metaKey(prefix), own);
  if (!(meta.format <= FORMAT)) {
    throw new Error(
      `The data under the prefix "${prefix}" has format ${meta.format}, and this Longhaul reads format ${FORMAT}. Upgrade Longhaul, or set another LONGHAUL_PREFIX.`,
    );
  }
  if (wantedPartitions !== undefined && wantedPartitions !== meta.partitions) {
    throw new Error(
      `LONGHAUL_PARTITIONS is ${wantedPartitions}, but the data under the prefix "${prefix}" has ${meta.partitions}. Unset it, or set another LONGHAUL_PREFIX.`,
    );
  }
  return meta;
}

/**
 * Stores `known` if there is no record. If Redis has evicted it, the next process to start could otherwise choose another
 * number of partitions.
 */
export async function readMeta(redis: Connection, key: string, known: Meta): Promise<Meta> {
  const stored = (await reach(redis.get(key))) ?? (await reach(redis.set(key, JSON.stringify(known), "NX", "GET")));
  return stored === null ? known : JSON.parse(stored);
}

export async function raiseFormat(redis: Connection, key: string, meta: Meta): Promise<void> {
  await reach(redis.set(key, JSON.stringify({ ...meta, format: FORMAT })));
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
