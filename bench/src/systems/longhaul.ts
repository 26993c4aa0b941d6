import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Redis } from "ioredis";
import { redisBinary } from "../../../packages/longhaul/src/local-redis/binary.ts";
import { spawnRedis } from "../../../packages/longhaul/src/local-redis/process.ts";
import { A2aCaller } from "../load/a2a-caller.ts";
import { built, type Rig } from "../processes.ts";
import { type A2aSystem, overA2a } from "./system.ts";
import { startTraceSink } from "./trace-sink.ts";

export const CLI: string = built("../../dist/cli.js");

/** What is switched on, beyond the defaults. */
export interface Extras {
  workers?: number;
  concurrency?: number;
  authentication?: boolean;
  audit?: boolean;
  tracing?: boolean;
}

export interface LonghaulSystem extends A2aSystem {
  /** A field of Redis's INFO. */
  redisFigure(name: string): Promise<number>;
  startFanout(): Promise<A2aCaller>;
}

/** A gateway and a worker, each a process, on a Redis that syncs every write to disk before it answers. */
export async function startLonghaul(rig: Rig, extras: Extras = {}): Promise<LonghaulSystem> {
  const redis = await spawnRedis({ binary: await redisBinary({ install: true }), dir: rig.dir });
  rig.adopt({ name: "redis", pid: redis.pid }, () => redis.stop("SIGKILL"));
  const inspector = new Redis(redis.url);
  rig.onClose(async () => inspector.disconnect());

  const env: NodeJS.ProcessEnv = {
    REDIS_URL: redis.url,
    LONGHAUL_PORT: "0",
    LONGHAUL_CONCURRENCY: extras.concurrency?.toString(),
  };
  const headers: Record<string, string> = {};
  const run = (...args: string[]): string =>
    execFileSync(process.execPath, [CLI, ...args], { env, cwd: rig.dir, encoding: "utf8", stdio: "pipe" }).trim();
  if (extras.authentication) {
    headers.authorization = `Bearer ${run("keys", "create", "bench")}`;
    Object.assign(env, { LONGHAUL_API_KEYS: "true", LONGHAUL_AUDIT: String(extras.audit ?? false) });
  }
  if (extras.audit) {
    run("audit", "keygen");
    env.LONGHAUL_AUDIT_KEY = join(rig.dir, "audit.key");
  }
  if (extras.tracing) env.OTEL_EXPORTER_OTLP_ENDPOINT = await startTraceSink(rig);

  async function serve(command: string): Promise<A2aCaller> {
    const [, url] = await rig.start(command, [process.execPath, CLI, command], /listening on (http[^"]+)"/, { env });
    const caller = new A2aCaller(`${url}/agents/bench`, headers);
    rig.onClose(() => caller.close());
    return caller;
  }
  for (let count = 1; count <= (extras.workers ?? 1); count++) {
    const command = [process.execPath, CLI, "worker", built("agent.js")];
    await rig.start(count === 1 ? "worker" : `worker-${count}`, command, /The worker is running/, { env });
  }

  const figure = (info: string, pattern: string): number => Number(new RegExp(pattern, "m").exec(info)?.[1] ?? 0);
  return {
    ...overA2a(rig, await serve("gateway")),
    startFanout: () => serve("fanout"),
    redisFigure: async (name) => figure(await inspector.info(), `^${name}:(\\d+)`),
    async counters(): Promise<Record<string, number>> {
      const info = await inspector.info("all");
      return {
        "Redis round trips": figure(info, "^total_reads_processed:(\\d+)"),
        "Redis scripts": figure(info, "^cmdstat_evalsha:calls=(\\d+)"),
        "Redis commands": figure(info, "^total_commands_processed:(\\d+)"),
        "KB in Redis": figure(info, "^used_memory:(\\d+)") / 1024,
      };
    },
  };
}
