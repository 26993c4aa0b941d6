import { hasCode } from "@longhaul/client/operator";
import type { Fleet, Inbox, TaskList } from "@longhaul/operations";
import ms from "ms";
import { EXIT } from "../outcome.ts";
import { describeStranded } from "../stranded.ts";
import { printJson, printNote, printTable } from "../terminal.ts";
import { isoTime } from "../times.ts";
import { type GatewayFlags, openGateway } from "./gateway.ts";
import { type ListFlags, readRows } from "./pages.ts";
import { describePart } from "./screen.ts";
import { describeLabels } from "./task-details.ts";

type TaskFilters = Partial<
  Record<"state" | "label", string[]> &
    Record<"subject" | "since" | "until" | "search" | "agentVersion" | "code" | "error" | "id", string>
>;

const age = (time: string): string => ms(Math.max(Date.now() - Date.parse(time), 1000));

const shortened = (text: string): string => text.replace(/^(.{59}).{2,}$/su, "$1…");

export async function listTasks(flags: ListFlags & TaskFilters): Promise<number> {
  const filter = {
    state: flags.state?.join(),
    subject: flags.subject,
    since: isoTime("--since", flags.since),
    until: isoTime("--until", flags.until),
    q: flags.search,
    label: flags.label,
    version: flags.agentVersion,
    code: flags.code,
    error: flags.error,
    id: flags.id,
  };
  let unsearched = 0;
  const tasks = await readRows("/admin/tasks", flags, filter, (page: TaskList) => {
    unsearched = page.unsearched ?? unsearched;
    return page.tasks;
  });
  if (unsearched > 0) printNote(`The index is behind, so up to ${unsearched} tasks were not searched.`);
  const ifLabelled = (cell: string): string[] => (tasks.some(({ labels }) => describeLabels(labels)) ? [cell] : []);
  const rows = tasks.map(({ id, state, agent, owner, createdAt, labels, preview }) => [
    id,
    state,
    agent,
    owner.subject,
    age(createdAt),
    ...ifLabelled(shortened(describeLabels(labels))),
    preview,
  ]);
  if (flags.json) printJson(tasks);
  else
    printTable(["ID", "STATE", "AGENT", "CALLER", "AGE", ...ifLabelled("LABELS"), "MESSAGE"], rows, "No task matches.");
  return EXIT.done;
}

export async function listInbox(flags: ListFlags): Promise<number> {
  const items = await readRows("/admin/inbox", flags, {}, (page: Inbox) => page.items);
  const rows = items.map(({ task, for: who, since, waits: [wait] }) => {
    const prompt = task.held ? "(paused)" : (wait?.prompt ?? []).map(describePart).join(" ");
    return [task.id, who, task.agent, age(since), prompt];
  });
  if (flags.json) printJson(items);
  else printTable(["ID", "WAITS FOR", "AGENT", "SINCE", "PROMPT"], rows, "Nothing waits for a person.");
  return EXIT.done;
}

interface ListedAgent {
  name: string;
  version: string;
  description: string;
}

export async function listAgents(flags: GatewayFlags): Promise<number> {
  const gateway = openGateway(flags);
  const [listed, fleet] = await Promise.all([
    gateway.get<{ agents: ListedAgent[] }>("/agents", "agents"),
    // The list is public, and only the count of workers needs a role.
    gateway.get<Fleet>("/admin/workers", "workers").catch((error: unknown) => {
      if (hasCode(error, "PERMISSION_DENIED") || (hasCode(error, "UNAUTHENTICATED") && !gateway.hasToken))
        return undefined;
      throw error;
    }),
  ]);
  // A gateway of the first release sends no such list.
  const stranded = fleet?.stranded;
  const agents = listed.agents.map((agent) => ({
    ...agent,
    workers: fleet?.workers.filter((worker) => worker.agents.some(({ name }) => name === agent.name)).length,
    stranded: stranded?.filter((version) => version.agent === agent.name).map(({ major, tasks }) => ({ major, tasks })),
  }));
  const rows = agents.map(({ name, version, workers, description }) => [name, version, workers ?? "?", description]);
  if (flags.json) printJson(agents);
  else printTable(["NAME", "VERSION", "WORKERS", "DESCRIPTION"], rows, "No worker has registered an agent yet.");
  for (const version of stranded ?? []) printNote(describeStranded(version));
  return EXIT.done;
}
