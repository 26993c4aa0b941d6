import { setTimeout as delay } from "node:timers/promises";
import { defer } from "../../test/support/cleanup.ts";
import { eventually } from "../../test/support/eventually.ts";
import {
  type Server,
  startCluster,
  startSentinelSet,
  startServer,
  type TopologyOptions,
} from "../../test/support/topologies.ts";
import type { Random } from "../random.ts";
import { startProxy, type TcpProxy } from "./proxy.ts";

export const TOPOLOGIES = ["single", "sentinel", "cluster"] as const;
export type Topology = (typeof TOPOLOGIES)[number];

/** Their hash tags fall on all three masters. */
const CLUSTER_PARTITIONS = 4;
const FAILOVER = { timeout: 90_000, interval: 200 };

interface Master {
  server: Server;
  /** Waits until another has taken its place or, if there is no other, for a while. */
  whenReplaced(): Promise<unknown>;
}

export interface RedisSet {
  /** The settings that Longhaul needs for it. */
  env: Record<string, string>;
  servers: Server[];
  /** One that holds tasks. */
  pickMaster(random: Random): Promise<Master>;
  /** Starts a server that was killed. */
  revive(server: Server): Promise<void>;
  whenWhole(): Promise<void>;
  moveSlot?(random: Random): Promise<void>;
}

async function single(options: TopologyOptions): Promise<RedisSet> {
  const server = await startServer(options, "server", []);
  defer(server.kill);
  return {
    env: { REDIS_URL: `redis://127.0.0.1:${server.publicPort}` },
    servers: [server],
    pickMaster: async (random) => ({ server, whenReplaced: () => delay(random.between(500, 8000)) }),
    revive: () => server.restart(),
    whenWhole: async () => {},
  };
}

async function sentinel(options: TopologyOptions): Promise<RedisSet> {
  const set = await startSentinelSet(options);
  defer(set.stop);
  return {
    ...set,
    env: { REDIS_URL: set.url, LONGHAUL_MIN_REPLICAS: "1" },
    async pickMaster(): Promise<Master> {
      const server = await set.master();
      // Until the other replica follows the new master, it would confirm writes to the old one.
      const isReplaced = async (): Promise<boolean> => {
        const master = await set.master();
        return master !== server && /state=online/.test(await master.call("info", "replication"));
      };
      return { server, whenReplaced: () => eventually(isReplaced, FAILOVER) };
    },
    revive: set.rejoin,
  };
}

async function cluster(options: TopologyOptions): Promise<RedisSet> {
  const set = await startCluster(options);
  defer(set.stop);
  const tags = ["{registry}", ...Array.from({ length: CLUSTER_PARTITIONS }, (_, partition) => `{${partition}}`)];
  return {
    ...set,
    env: { REDIS_URL: set.url, LONGHAUL_MIN_REPLICAS: "1", LONGHAUL_PARTITIONS: String(CLUSTER_PARTITIONS) },
    async pickMaster(random): Promise<Master> {
      const tag = random.pick(tags);
      const server = await set.masterOf(tag);
      return { server, whenReplaced: () => eventually(async () => (await set.masterOf(tag)) !== server, FAILOVER) };
    },
    revive: (server) => server.restart(),
    moveSlot: (random) => set.moveSlotOf(random.pick(tags)),
  };
}

/** Each server that holds data stands behind a proxy, and announces the proxy's port as its own. */
export async function startRedis(
  topology: Topology,
  place: { binary: string; dir: string },
): Promise<RedisSet & { proxies: TcpProxy[] }> {
  const proxies: TcpProxy[] = [];
  async function front(): Promise<TcpProxy> {
    const proxy = await startProxy();
    proxies.push(proxy);
    return proxy;
  }
  // A killed Redis keeps every write without fsync. Only a power cut would tell.
  const options = { ...place, front, args: ["--appendfsync", "no"], downAfterMs: 3000 };
  return { ...(await { single, sentinel, cluster }[topology](options)), proxies };
}
