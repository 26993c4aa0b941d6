import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const TICK_MS: number = 1000 / Number(execFileSync("getconf", ["CLK_TCK"], { encoding: "utf8" }));

/** The fields of /proc/PID/stat after the program's name. None if the process has gone. */
function statOf(pid: string): number[] {
  try {
    return String(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1))
      .split(" ")
      .map(Number);
  } catch {
    return [];
  }
}

/** The CPU time of a process and of its children, which PostgreSQL has. It needs Linux. */
export function cpuMsOf(pid: number): number {
  const family = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ name, stat: statOf(name) }))
    .filter(({ name, stat: [, parent] }) => Number(name) === pid || parent === pid);
  return family.flatMap(({ stat }) => stat.slice(11, 15)).reduce((sum, ticks) => sum + ticks * TICK_MS, 0);
}
