import { digest } from "@longhaul/task";
import type { AgentEntry } from "../agents/registry.ts";
import { reach } from "../redis/connection.ts";
import { scanSortedSet } from "../redis/scans.ts";
import { AuditImporter } from "./audit.ts";
import { importFile } from "./files.ts";
import { ArchiveImporter } from "./import-archive.ts";
import { TaskImporter, workSets } from "./import-task.ts";
import { importEvent } from "./outside-events.ts";
import type { BackupParts } from "./parts.ts";
import type { SizedLine } from "./read-export.ts";
import { addToTotals, type FileLine, type Line, noTotals, type TaskLine, type Totals } from "./records.ts";
import { importSchedule } from "./schedules.ts";

const LINES_AT_ONCE = 100;
const CHARACTERS_AT_ONCE: number = 4 * 1024 * 1024;

/** What was added. */
export interface Imported extends Totals {
  /** Tasks that were there already. */
  skipped: number;
  /** Set if the export has an audit trail, which was left out because the installation has one of its own. */
  auditLeftOut?: true;
}

interface Importers {
  tasks: TaskImporter;
  archive: ArchiveImporter;
  audit: AuditImporter;
}

/**
 * Adds what is not there yet, and replaces nothing. Workers get to see the tasks only after the last line, so no parent
 * looks for a child that has yet to come.
 */
export async function importLines(
  parts: BackupParts,
  exportId: string,
  lines: AsyncGenerator<SizedLine>,
): Promise<Imported> {
  const importers = {
    tasks: new TaskImporter(parts),
    archive: new ArchiveImporter(parts),
    audit: new AuditImporter(parts, exportId),
  };
  await importers.archive.untilSettled();
  const imported: Imported = { ...noTotals(), skipped: 0 };
  const added: TaskLine[] = [];
  const write = async (line: Line): Promise<void> => {
    const isNew = line.type === "file" ? await importFile(parts, line, lines) : await writeLine(parts, importers, line);
    if (isNew && line.type === "task") added.push(line);
    if (isNew) addToTotals(imported, line);
    else if (line.type === "task") imported.skipped++;
  };

  // The lines of one context are written in order, and contexts side by side.
  let contexts = new Map<string, Line[]>();
  let held = { lines: 0, characters: 0 };
  const flush = async (): Promise<void> => {
    const writes = [...contexts.values()].map(async (ofOneContext) => {
      for (const line of ofOneContext) await write(line);
    });
    contexts = new Map();
    held = { lines: 0, characters: 0 };
    await Promise.all(writes);
    await Promise.all(added.splice(0).map((task) => importers.archive.putAway(task)));
  };

  for await (const { line, characters } of lines) {
    if (line.type !== "task" && line.type !== "context-value") {
      // A folder whose task is not there can be swept away.
      if (line.type === "folder") await flush();
      await write(line);
      continue;
    }
    const context = parts.keys.context(line.type === "task" ? line.head : line.context, "turns");
    contexts.set(context, [...(contexts.get(context) ?? []), line]);
    held.characters += characters;
    if (++held.lines >= LINES_AT_ONCE || held.characters >= CHARACTERS_AT_ONCE) await flush();
  }
  await flush();
  await releaseParked(parts);
  await importers.audit.finish();
  return importers.audit.isLeftOut ? { ...imported, auditLeftOut: true } : imported;
}

/** False if it was there already. */
async function writeLine(
  parts: BackupParts,
  { tasks, archive, audit }: Importers,
  line: Exclude<Line, FileLine>,
): Promise<boolean> {
  const { redis, keys, codec, outsideAgents } = parts;
  const addField = async (hash: string, field: string, value: string): Promise<boolean> =>
    (await reach(redis.hsetnx(hash, field, value))) === 1;

  switch (line.type) {
    case "task":
      return tasks.addTask(line, await archive.vacancyFor(line.head.id));
    case "entries":
      return tasks.addPage(line).then(() => true);
    case "audit-chain":
    case "audit-batch":
    case "audit-records":
      return audit.add(line).then(() => true);
    case "context-value":
      if (parts.tiers.isArchiving) return archive.addValue(line);
      return addField(keys.context(line.context, "state"), line.key, codec.encodeText(line.value));
    case "agent": {
      const text = JSON.stringify(line.manifest);
      const entry: AgentEntry = { manifest: digest(text), since: line.since };
      await addField(keys.registry("manifests"), entry.manifest, text);
      return addField(keys.registry("agents"), line.manifest.name, JSON.stringify(entry));
    }
    case "outside-event":
      return importEvent(parts, line);
    case "outside-agent":
      return !(await outsideAgents.update(line.agent.name, (known) => known ?? line.agent)).before;
    case "schedule":
    case "declarations":
      return importSchedule(parts, line);
    case "address":
      return (await reach(redis.set(keys.registry("address"), line.url, "NX"))) !== null;
    case "api-key":
      return addField(keys.apiKeys(), line.key.id, JSON.stringify(line.key));
    case "folder":
      return (await reach(redis.zadd(keys.files("folders"), line.reviewAt, line.folder))) === 1;
    case "link-secret":
      return (await reach(redis.set(keys.files("secret"), codec.encodeText(line.secret), "NX"))) !== null;
    case "end":
      return false;
  }
}

/** That includes what an earlier import, which was cut off, has parked. */
async function releaseParked({ redis, keys }: BackupParts): Promise<void> {
  for (const set of [...keys.partitions.flatMap((partition) => workSets(keys, partition)), keys.schedules("due")]) {
    for await (const page of scanSortedSet(redis, keys.parked(set))) {
      // NX keeps what a commit has recorded in the meantime.
      await reach(redis.zadd(set, "NX", ...page.flatMap(([member, score]) => [score, member])));
      await reach(redis.zrem(keys.parked(set), ...page.map(([member]) => member)));
    }
  }
}
