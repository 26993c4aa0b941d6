import { createLogger, readSettings } from "@longhaul/platform";
import type { Command } from "commander";
import { loadAgents } from "../agents/load.ts";
import demo from "../demo.ts";
import type { Longhaul } from "../longhaul.ts";
import { withSettings } from "./flags.ts";
import { runUntilSignal } from "./run.ts";

type Flags = Record<string, unknown>;

function serve(flags: Flags, start: (longhaul: Longhaul) => Promise<unknown>): Promise<void> {
  const settings = readSettings({ flags });
  return runUntilSignal(settings, createLogger({ level: settings.logLevel }), start);
}

async function work(files: string[], flags: Flags): Promise<void> {
  if (files.length === 0 && !flags.demo) {
    throw new Error("A worker needs agents. Name their files, as in `longhaul worker agent.ts`, or pass --demo.");
  }
  const agents = [...(await loadAgents(files)), ...(flags.demo ? [demo] : [])];
  await serve(flags, (longhaul) => longhaul.startWorker(agents));
}

/** The commands that run one service each. */
export function addServices(program: Command): void {
  withSettings(program.command("gateway"), [
    "http",
    "grpc",
    "security",
    "outbound",
    "audit",
    "storage",
    "logging",
    "metrics",
  ])
    .description("Serve the agents that workers have registered")
    .action((flags: Flags) => serve(flags, (longhaul) => longhaul.startGateway()));

  withSettings(program.command("fanout"), ["http", "security", "outbound", "audit", "storage", "logging", "metrics"])
    .description("Serve event streams alone, at the gateway's paths")
    .action((flags: Flags) => serve(flags, (longhaul) => longhaul.startFanout()));

  withSettings(program.command("worker"), ["worker", "outbound", "webhooks", "audit", "storage", "logging", "metrics"])
    .description("Run agents' tasks")
    .argument("[module...]", ".ts or .js files that export agents")
    .option("--demo", "Run the demo agent too")
    .action(work);
}
