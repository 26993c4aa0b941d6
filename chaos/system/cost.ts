import type { Server } from "../../test/support/topologies.ts";
import { usageOf } from "./heap.ts";
import type { System } from "./system.ts";

/** Bytes that Redis has sent and received, the growth of the tasks in it, and the CPU time of Redis and Longhaul. */
export interface Cost {
  read: number;
  written: number;
  stored: number;
  cpuMs: number;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

const MEMORY_OF_KEYS = `#!lua flags=no-writes,allow-cross-slot-keys
  local bytes = 0
  for _, key in ipairs(redis.call("KEYS", ARGV[1])) do bytes = bytes + redis.call("MEMORY", "USAGE", key, "SAMPLES", 0) end
  return bytes`;

/** The memory that the own keys of one task, or of all, take on the masters. */
export async function storedBytes({ redis }: System, taskId = "*"): Promise<number> {
  const measure = async (server: Server): Promise<number> => {
    const [role] = await server.call("role");
    return role === "master" ? server.call("eval", MEMORY_OF_KEYS, 0, `*:task:${taskId}:*`) : 0;
  };
  return sum(await Promise.all(redis.servers.map(measure)));
}

async function counters({ redis, services }: System): Promise<Omit<Cost, "stored">> {
  const usages = await Promise.all(services.map((service) => usageOf(service.process)));
  const infos: string[] = await Promise.all(redis.servers.map((server) => server.call("info")));
  const total = (field: string): number =>
    sum(infos.map((info) => Number(new RegExp(`^${field}:(.+)`, "m").exec(info)?.[1])));
  return {
    read: total("total_net_output_bytes"),
    written: total("total_net_input_bytes"),
    cpuMs: 1000 * (total("used_cpu_sys") + total("used_cpu_user")) + sum(usages.map(({ cpuMs }) => cpuMs)),
  };
}

/** What the installation spends while `work` runs, with what it would spend in that time if it were idle. */
export async function costOf(system: System, work: () => Promise<unknown>): Promise<Cost> {
  const stored = await storedBytes(system);
  const before = await counters(system);
  await work();
  const after = await counters(system);
  return {
    read: after.read - before.read,
    written: after.written - before.written,
    stored: (await storedBytes(system)) - stored,
    cpuMs: after.cpuMs - before.cpuMs,
  };
}
