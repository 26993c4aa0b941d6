import { join, resolve } from "node:path";
import { tempFolder } from "../../test/support/folder.ts";
import { Ledger } from "../agent/ledger.ts";
import { copyBuild, type Patch } from "./build.ts";
import { type DatabaseKind, startDatabase, type TestDatabase } from "./database.ts";
import { installFirstRelease } from "./first-release.ts";
import { HEAP_PROBE } from "./heap.ts";
import { loadPoints, POINT_PATCHES } from "./points.ts";
import { startProxy, type TcpProxy } from "./proxy.ts";
import { type RedisSet, startRedis, type Topology } from "./redis.ts";
import { Service } from "./service.ts";

export type Role = "gateway" | "fanout" | "worker";

export interface SystemOptions {
  topology: Topology;
  database: DatabaseKind;
  redisBinary: string;
  counts: Record<Role, number>;
  /** Settings for every process. */
  env?: Record<string, string>;
  patch?: Patch;
  /** In place of the chaos agent in a single process. */
  workerArgs?: string[];
  /** Adds a worker with a supervisor, and with these settings too. No fault or probe signals it. */
  supervisedEnv?: Record<string, string>;
  /** With false, the agent writes none. */
  keepsLedger?: boolean;
  /** Every process starts as the first release, which has no database. */
  upgrade?: boolean;
}

export interface System {
  dir: string;
  redis: RedisSet & { proxies: TcpProxy[] };
  database: TestDatabase;
  roles: Record<Role, Service[]>;
  services: Service[];
  ledger: Ledger;
}

/** A whole installation on loopback, which runs the chaos agent. */
export async function startSystem(options: SystemOptions): Promise<System> {
  const dir = tempFolder();
  const hasDatabase = options.database !== "none";
  const cli = copyBuild(dir, [...(hasDatabase ? POINT_PATCHES : []), ...(options.patch ? [options.patch] : [])]);
  const flags = [...HEAP_PROBE, ...(hasDatabase ? loadPoints(dir) : [])];
  const database = await startDatabase(options.database, dir);
  const redis = await startRedis(options.topology, { binary: options.redisBinary, dir });
  const ledger = new Ledger(join(dir, "ledger.jsonl"));
  const inherited = Object.keys(process.env).filter((name) => /^(LONGHAUL|OTEL)_/.test(name));
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    ...redis.env,
    ...database.env,
    LONGHAUL_PORT: "0",
    LONGHAUL_PUSH_ALLOW: "127.0.0.1",
    CHAOS_LEDGER: options.keepsLedger === false ? undefined : ledger.file,
    ...options.env,
  };

  const agent = resolve("chaos/agent/agent.ts");
  // Faults and probes are signals, which must reach the agents' own process.
  const workerArgs = options.workerArgs ?? [agent, "--single-process"];
  const first = options.upgrade ? await installFirstRelease(dir) : undefined;
  const roles: System["roles"] = { gateway: [], fanout: [], worker: [] };
  for (const role of ["gateway", "fanout", "worker"] as const) {
    const args = [...flags, cli, role, ...(role === "worker" ? workerArgs : [])];
    const earlier = first && {
      args: [...HEAP_PROBE, first.cli, role, ...(role === "worker" ? [first.agent] : [])],
      env: { ...env, ...Object.fromEntries(Object.keys(database.env).map((name) => [name, undefined])) },
      cwd: dir,
    };
    for (let n = 1; n <= options.counts[role]; n++) {
      const proxy = role === "worker" ? undefined : await startProxy();
      roles[role].push(new Service(`${role}-${n}`, { args, env, cwd: dir }, proxy, earlier));
    }
  }
  const services = Object.values(roles).flat();
  if (options.supervisedEnv) {
    const args = [...flags, cli, "worker", agent];
    services.push(new Service("supervised-worker", { args, env: { ...env, ...options.supervisedEnv }, cwd: dir }));
  }
  await Promise.all(services.map((service) => service.start()));
  return { dir, redis, database, roles, services, ledger };
}
