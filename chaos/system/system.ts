import { join, resolve } from "node:path";
import { tempFolder } from "../../test/support/folder.ts";
import { Ledger } from "../agent/ledger.ts";
import { copyBuild, type Patch } from "./build.ts";
import { HEAP_PROBE } from "./heap.ts";
import { startProxy, type TcpProxy } from "./proxy.ts";
import { type RedisSet, startRedis, type Topology } from "./redis.ts";
import { Service } from "./service.ts";

export type Role = "gateway" | "fanout" | "worker";

export interface SystemOptions {
  topology: Topology;
  redisBinary: string;
  counts: Record<Role, number>;
  /** Settings for every process. */
  env?: Record<string, string>;
  patch?: Patch;
  /** With false, the agent writes none. */
  keepsLedger?: boolean;
}

export interface System {
  dir: string;
  redis: RedisSet & { proxies: TcpProxy[] };
  roles: Record<Role, Service[]>;
  services: Service[];
  ledger: Ledger;
}

/** A whole installation on loopback, which runs the chaos agent. */
export async function startSystem(options: SystemOptions): Promise<System> {
  const dir = tempFolder();
  const cli = copyBuild(dir, options.patch);
  const redis = await startRedis(options.topology, { binary: options.redisBinary, dir });
  const ledger = new Ledger(join(dir, "ledger.jsonl"));
  const inherited = Object.keys(process.env).filter((name) => /^(LONGHAUL|OTEL)_/.test(name));
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    ...redis.env,
    LONGHAUL_PORT: "0",
    LONGHAUL_PUSH_ALLOW: "127.0.0.1",
    CHAOS_LEDGER: options.keepsLedger === false ? undefined : ledger.file,
    ...options.env,
  };

  const roles: System["roles"] = { gateway: [], fanout: [], worker: [] };
  for (const role of ["gateway", "fanout", "worker"] as const) {
    const args = [...HEAP_PROBE, cli, role, ...(role === "worker" ? [resolve("chaos/agent/agent.ts")] : [])];
    for (let n = 1; n <= options.counts[role]; n++) {
      const proxy = role === "worker" ? undefined : await startProxy();
      roles[role].push(new Service(`${role}-${n}`, { args, env, cwd: dir }, proxy));
    }
  }
  const services = Object.values(roles).flat();
  await Promise.all(services.map((service) => service.start()));
  return { dir, redis, roles, services, ledger };
}
