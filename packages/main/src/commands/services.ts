import { createLogger, readSettings } from "@longhaul/infra";
import type { Command } from "commander";
import { loadAgents } from "../agents/load.ts";
import demo from "../demo.ts";
import type { Longhaul } from "../longhaul.ts";
import { joinSupervisor } from "../supervisor/succession.ts";
import { reportStarted } from "../supervisor/supervisor.ts";
import type { OwnProcess } from "../watchdog/link.ts";
import { withSettings } from "./flags.ts";
import { runUntilSignal } from "./run.ts";

type Flags = Record<string, unknown>;

function serve(flags: Flags, start: (longhaul: Longhaul) => Promise<unknown>, own?: OwnProcess): Promise<void> {
  const settings = readSettings({ flags });
  return runUntilSignal(settings, createLogger({ level: settings.logLevel }), start, { ownProcess: own });
}

async function work(files: string[], flags: Flags): Promise<void> {
  const supervised = joinSupervisor();
  if (files.length === 0 && !flags.demo) {
    throw new Error("A worker needs agents. Name their files, as in `longhaul worker agent.ts`, or pass --demo.");
  }
  const agents = [...(await loadAgents(files)), ...(flags.demo ? [demo] : [])];
  await serve(flags, (longhaul) => longhaul.startWorker(agents), supervised ?? {});
  if (supervised) reportStarted();
}

/** The commands that run one service each. */
export function addServices(program: Command): void {
  withSettings(
    program.command("gateway"),
    ["http", "grpc", "security", "outbound", "audit", "storage", "logging", "metrics"],
    ["shutdownGrace"],
  )
    .description("Serve the agents that workers have registered")
    .action((flags: Flags) => serve(flags, (longhaul) => longhaul.startGateway()));

  withSettings(program.command("worker"), ["worker", "outbound", "webhooks", "audit", "storage", "logging", "metrics"])
    .description("Run agents' tasks")
    .argument("[module...]", ".ts or .js files that export agents")
    .option("--demo", "Run the demo agent too")
    .option("--single-process", "Run the agents in this process, which nothing replaces if it dies")
    .action(work);

  withSettings(
    program.command("fanout"),
    ["http", "security", "outbound", "audit", "storage", "logging", "metrics"],
    ["shutdownGrace"],
  )
    .description("Serve event streams alone, at the gateway's paths")
    .action((flags: Flags) => serve(flags, (longhaul) => longhaul.startFanout()));
}
