import { LOOPBACK } from "@longhaul/outbound";
import { createLogger, messageOf, readSettings } from "@longhaul/platform";
import type { Command } from "commander";
import { AgentWatcher } from "../agents/watcher.ts";
import demo from "../demo.ts";
import { withSettings } from "./flags.ts";
import { runUntilSignal } from "./run.ts";
import { welcome } from "./welcome.ts";

async function dev(files: string[], flags: Record<string, unknown>): Promise<void> {
  const given = readSettings({ flags });
  const settings = {
    ...given,
    pushAllow: [...LOOPBACK, ...(given.pushAllow ?? [])],
    logErrorMessages: given.logErrorMessages ?? true,
  };
  const log = createLogger({ level: settings.logLevel, readable: true });
  const watcher = new AgentWatcher(files);
  const agents = files.length === 0 ? [demo] : await watcher.load();

  await runUntilSignal(settings, log, async (longhaul) => {
    let worker = await longhaul.startWorker(agents);
    const { url } = await longhaul.startGateway();
    const manifests = agents.map(({ manifest }) => manifest);
    process.stdout.write(welcome(url, manifests));

    for await (const _change of watcher.changes()) {
      try {
        const previous = worker;
        worker = await longhaul.startWorker(await watcher.load());
        // Not awaited: a long step of the old code must not hold up the next edit.
        previous.stop().catch((error: unknown) => log.error({ err: error }, "Could not stop the old code"));
        log.info("Reloaded");
      } catch (error) {
        log.error(`Not reloaded; the old code keeps running. ${messageOf(error)}`);
      }
    }
  });
}

export function addDev(program: Command): void {
  withSettings(program.command("dev"), [
    "http",
    "grpc",
    "security",
    "worker",
    "outbound",
    "webhooks",
    "audit",
    "storage",
    "logging",
    "metrics",
  ])
    .description("Run everything in one process, and reload agents when their files change")
    .argument("[module...]", ".ts or .js files that export agents; with none, the demo agent runs")
    .action(dev);
}
