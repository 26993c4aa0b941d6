// What passes from a worker's process that has died to the one that replaces it. Only Node's own modules are imported here.
import { type ChildProcess, fork } from "node:child_process";
import { closeSync, openSync, readFileSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { OwnProcess } from "../watchdog/link.ts";

const VARIABLE = "_LONGHAUL_SUPERVISED";
/** After the standard streams and the IPC channel. */
const TRACE_FD = 4;
/** Those that a process brings on itself. */
const FAULT_SIGNALS: string[] = ["SIGABRT", "SIGSEGV", "SIGBUS", "SIGILL", "SIGTRAP", "SIGFPE"];
/** Node's codes for an uncaught error and, on Windows, for an abort. Any other is the choice of the agents' module. */
const CRASH_CODES: number[] = [1, 134];
/** More crashes than one task can cause before it fails. So many, each soon after a start, come from the module itself. */
const MAX_EARLY_CRASHES = 10;
const EARLY_MS = 30_000;

/** Starts a worker's processes, each in place of the last. It keeps their crash trace open, so that file needs no name. */
export class Succession {
  readonly #traceFd: number | undefined = openTrace();
  #predecessor: OwnProcess["predecessor"];
  #earlyCrashes = 0;
  #needsReplacement = false;

  /** Whether the latest process has died in a way that calls for another. If not, the command ends as it did. */
  get needsReplacement(): boolean {
    return this.#needsReplacement;
  }

  /** Call it again only once the earlier process has ended. */
  fork(script: string, execArgv: string[] = process.execArgv): ChildProcess {
    const traceFd = this.#traceFd;
    const given: OwnProcess = {
      supervisorPid: process.pid,
      traceFd: traceFd && TRACE_FD,
      predecessor: this.#predecessor,
    };
    const [oomKillsBefore, startedAt] = [countOomKills(), performance.now()];
    const child = fork(script, process.argv.slice(2), {
      execArgv,
      env: { ...process.env, [VARIABLE]: JSON.stringify(given) },
      stdio: ["inherit", "inherit", "inherit", "ipc", traceFd ?? "ignore"],
      serialization: "advanced",
    });
    return child.once("exit", (code, signal) => {
      this.#predecessor = describeEnd(signal ?? code, countOomKills() > oomKillsBefore);
      this.#earlyCrashes = !signal && performance.now() - startedAt < EARLY_MS ? this.#earlyCrashes + 1 : 0;
      this.#needsReplacement = signal
        ? signal === "SIGKILL" || FAULT_SIGNALS.includes(signal)
        : CRASH_CODES.includes(code ?? 0) && this.#earlyCrashes < MAX_EARLY_CRASHES;
    });
  }

  close(): void {
    if (this.#traceFd !== undefined) closeSync(this.#traceFd);
  }
}

export function isSupervised(): boolean {
  return VARIABLE in process.env;
}

/** Makes this process end with its supervisor, and gives what that has passed on. Undefined if it has none. */
export function joinSupervisor(): OwnProcess | undefined {
  const given = process.env[VARIABLE];
  if (given === undefined) return undefined;
  // Not for the processes that this one starts.
  delete process.env[VARIABLE];
  const die = (): boolean => process.kill(process.pid, "SIGKILL");
  if (!process.connected) die();
  process.on("disconnect", die);
  return JSON.parse(given);
}

function describeEnd(status: NodeJS.Signals | number | null, wasOomKill: boolean): OwnProcess["predecessor"] {
  if (status === "SIGKILL" && wasOomKill) return { how: "because memory ran out", wasKilled: false };
  if (status === "SIGABRT") return { how: "with SIGABRT, as when the heap is full", wasKilled: false };
  if (typeof status !== "string") return { how: `with the code ${status}`, wasKilled: false };
  return { how: `with ${status}`, wasKilled: !FAULT_SIGNALS.includes(status) };
}

/** Undefined if there is no folder to write in. */
function openTrace(): number | undefined {
  try {
    const path = join(tmpdir(), `longhaul-trace-${process.pid}-${Math.random().toString(36).slice(2)}`);
    const fd = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return fd;
  } catch {
    return undefined;
  }
}

/** Linux's count tells the kernel's SIGKILL from a person's, which is nobody's fault. */
function countOomKills(): number {
  try {
    return Number(/^oom_kill (\d+)/m.exec(readFileSync("/proc/vmstat", "utf8"))?.[1] ?? 0);
  } catch {
    return 0;
  }
}
