import type { UsageReport } from "@longhaul/operations";
import { EXIT } from "../outcome.ts";
import { printJson, printTable } from "../terminal.ts";
import { isoTime } from "../times.ts";
import { type ListFlags, readRows } from "./pages.ts";

export async function showUsage(flags: ListFlags & { by: string; since?: string; until?: string }): Promise<number> {
  const filter = { by: flags.by, since: isoTime("--since", flags.since), until: isoTime("--until", flags.until) };
  let overall: UsageReport["overall"] = { tasks: 0, usage: {} };
  const groups = await readRows("/admin/usage", flags, filter, (page: UsageReport) => {
    overall = page.overall;
    return page.groups;
  });
  const kinds = Object.keys(overall.usage).sort();
  const rows = [...groups, ...(overall.tasks > 0 ? [{ name: "(total)", ...overall }] : [])].map(
    ({ name, tasks, usage }) => {
      const amounts = new Map(Object.entries(usage));
      return [name ?? "(none)", tasks, ...kinds.map((kind) => amounts.get(kind) ?? 0)];
    },
  );
  if (flags.json) printJson({ groups, overall });
  else printTable([flags.by.toUpperCase(), "TASKS", ...kinds], rows, "No task that matches has usage.");
  return EXIT.done;
}
