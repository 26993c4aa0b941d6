import { execFile } from "node:child_process";
import { defer } from "./cleanup.ts";
import { tempFolder } from "./folder.ts";
import { cli } from "./processes.ts";

export interface CliOptions {
  env?: Record<string, string | undefined>;
  cwd?: string;
  input?: string;
}

/** Runs the built command with pipes for all three streams, and keeps its two outputs apart. */
export function runCli(args: string[], { env, cwd = tempFolder(), input = "" }: CliOptions = {}) {
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(
      process.execPath,
      [cli, ...args],
      { cwd, env: { ...process.env, ...env } },
      (_, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
    );
    defer(() => child.kill("SIGKILL"));
    child.stdin?.end(input);
  });
}
