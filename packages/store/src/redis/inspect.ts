import { createLogger } from "@longhaul/platform";
import { isRefusedForGood, reach } from "../connection.ts";
import { metaKey } from "../keys.ts";
import { promptConnection, type RedisAddress } from "./clients.ts";
import { connect } from "./connect.ts";
import { infoOfMasters, mastersOf } from "./nodes.ts";

/** What a master says of itself: the fields of INFO, and `appendfsync` unless it refuses CONFIG. Any can be missing. */
export type MasterFacts = Partial<Record<string, string>>;

export interface Inspection {
  masters: MasterFacts[];
  /** Whether Longhaul has ever run under the prefix. */
  isInUse: boolean;
}

/** Writes nothing, and works on a server that `openStore` would refuse. */
export async function inspectRedis(address: RedisAddress, prefix: string): Promise<Inspection> {
  const redis = promptConnection(address);
  try {
    await connect(redis, address, createLogger({ level: "silent" }), false);
    const [infos, fsyncs, metas] = await Promise.all([
      infoOfMasters(redis, "default"),
      Promise.all(
        mastersOf(redis).map((master) =>
          reach(master.config("GET", "appendfsync")).then(
            ([, appendfsync]) => ({ appendfsync }),
            (error: unknown) => (isRefusedForGood(error) ? {} : Promise.reject(error)),
          ),
        ),
      ),
      reach(redis.exists(metaKey(prefix))),
    ]);
    return { masters: infos.map((info, at) => ({ ...info, ...fsyncs[at] })), isInUse: metas > 0 };
  } finally {
    redis.disconnect();
  }
}
