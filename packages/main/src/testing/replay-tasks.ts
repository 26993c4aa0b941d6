import type { Agent } from "@longhaul/agent";
import { dryReplay, type ReplayReport } from "@longhaul/engine";
import { createLogger, readSettings } from "@longhaul/infra";
import { Calls, Operations, readRedisTls } from "@longhaul/operations";
import { inspectRedis, openStore } from "@longhaul/store";
import { createRunHost } from "@longhaul/worker";
import semver from "semver";

export interface ReplayTasksOptions {
  /** The installation whose tasks to read. */
  redisUrl: string;
  /** Default: `LONGHAUL_PREFIX`, or else `longhaul`. */
  prefix?: string;
  /** Where its large results are. Default: `LONGHAUL_FILE_STORE`. */
  fileStore?: string;
}

/**
 * Replays every unfinished task of these agents against their present code, and reports on each. No step runs and no
 * task changes. Code outside steps does run, as on any replay.
 *
 * @example
 * const reports = await replayTasks(refunds, { redisUrl: process.env.STAGING_REDIS_URL });
 * expect(reports.filter(({ unreached, error }) => unreached.length > 0 || error)).toEqual([]);
 */
export async function replayTasks(
  agents: Agent | Agent[],
  { redisUrl, prefix, fileStore }: ReplayTasksOptions,
): Promise<ReplayReport[]> {
  if (!redisUrl) throw new TypeError("replayTasks needs the redisUrl of the installation whose tasks it is to read.");
  const log = createLogger({ level: "warn" });
  const settings = readSettings({ options: { redisUrl, prefix, fileStore } });
  const address = { url: redisUrl, tls: readRedisTls(settings) };
  if (!(await inspectRedis(address, settings.prefix)).isInUse) {
    throw new Error(
      `Longhaul has never run under the prefix ${settings.prefix} of that Redis. Check redisUrl and prefix.`,
    );
  }
  const store = await openStore({
    ...address,
    prefix: settings.prefix,
    log,
    files: settings,
    archive: { ...settings, isObserver: true },
    encryptionKeys: settings.encryptionKeys,
    patient: false,
  });
  const { sendMessage } = new Operations({ store, log }).run;
  const calls = new Calls({ store, log, sendMessage, actor: { type: "worker", id: "replay" } });
  try {
    const reports: ReplayReport[] = [];
    for await (const { head } of store.tasks.all({ unfinished: true })) {
      const agent = [agents]
        .flat()
        .find(({ manifest }) => manifest.name === head.agent && semver.major(manifest.version) === head.major);
      if (!agent) continue;
      const host = createRunHost({ store, calls, agent, head, log });
      reports.push(await dryReplay({ host, agent, head, log: log.child({}, { level: "silent" }) }));
    }
    return reports;
  } finally {
    await store.close();
  }
}
