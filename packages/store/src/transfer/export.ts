import { randomUUID } from "node:crypto";
import { reach } from "../connection.ts";
import type { ContextRef } from "../keys.ts";
import type { StoreParts } from "../parts.ts";
import type { AgentEntry } from "../registry.ts";
import { scanHash } from "../scans.ts";
import { type ExportParts, exportTask } from "./export-task.ts";
import { exportFiles } from "./files.ts";
import { addToTotals, EXPORT_FORMAT, EXPORT_VERSION, type Header, type Line, type Totals } from "./records.ts";

const TASKS_AT_ONCE = 50;
const TURNS_AT_ONCE = 5000;
/** Each can be 16 MiB. */
const VALUES_AT_ONCE = 10;

/** The text of an export, a line at a time. It adds what it has written to `totals`. */
export async function* exportText(parts: StoreParts, withFiles: boolean, totals: Totals): AsyncGenerator<string> {
  const exportedAt = new Date(parts.store.clock.now()).toISOString();
  const asText = (line: Header | Line): string => `${JSON.stringify(line)}\n`;
  yield asText({ format: EXPORT_FORMAT, version: EXPORT_VERSION, id: randomUUID(), exportedAt });
  let lines = 0;
  const referring = new Set<string>();
  // Files come last, so that those which a live task stores in the meantime are not missed.
  const sources = [
    exportSettings(parts),
    exportTasks({ ...parts, referring }),
    exportFiles(parts, withFiles, referring),
  ];
  for (const source of sources) {
    for await (const line of source) {
      lines++;
      addToTotals(totals, line);
      yield asText(line);
    }
  }
  yield asText({ type: "end", lines });
}

async function* exportSettings({ redis, keys, store }: StoreParts): AsyncGenerator<Line> {
  for (const text of await reach(redis.hvals(keys.registry("agents")))) {
    const { since, manifest: name }: AgentEntry = JSON.parse(text);
    const manifest = await reach(redis.hget(keys.registry("manifests"), name));
    if (manifest) yield { type: "agent", since, manifest: JSON.parse(manifest) };
  }
  for (const agent of await store.outsideAgents.list()) yield { type: "outside-agent", agent };
  const url = await store.registry.address();
  if (url) yield { type: "address", url };
  for (const key of await store.apiKeys.list()) yield { type: "api-key", key };
}

/** A context's tasks come in the order of their turns, which is how an import knows it. Its values come after them. */
async function* exportTasks(parts: ExportParts): AsyncGenerator<Line> {
  const { redis, keys, store } = parts;
  const seen = new Set<string>();
  for await (const records of store.tasks.pages()) {
    const heads = records.map(({ head }) => head);
    const contexts = heads.filter((head) => {
      const key = keys.context(head, "turns");
      return !seen.has(key) && seen.add(key);
    });
    const turns = await Promise.all(contexts.map((context) => turnsOf(parts, context)));
    const ids = [...turns.flat(), ...heads.filter(({ cleanupOf }) => cleanupOf).map(({ id }) => id)];
    for (let from = 0; from < ids.length; from += TASKS_AT_ONCE) {
      const tasks = await Promise.all(ids.slice(from, from + TASKS_AT_ONCE).map((id) => exportTask(parts, id)));
      for (const task of tasks) yield* task;
    }

    const hasValues = await Promise.all(contexts.map((each) => reach(redis.exists(keys.context(each, "state")))));
    for (const { owner, agent, contextId } of contexts.filter((_, index) => hasValues[index])) {
      const context = { owner, agent, contextId };
      for await (const page of scanHash(redis, keys.context(context, "state"), "*", VALUES_AT_ONCE)) {
        for (const [key, value] of page) yield { type: "context-value", context, key, value };
      }
    }
  }
}

async function turnsOf({ redis, keys }: StoreParts, context: ContextRef): Promise<string[]> {
  const ids: string[] = [];
  for (;;) {
    const page = await reach(redis.lrange(keys.context(context, "turns"), ids.length, ids.length + TURNS_AT_ONCE - 1));
    ids.push(...page);
    if (page.length < TURNS_AT_ONCE) return ids;
  }
}
