import type { Fleet, Inbox, TaskList } from "@longhaul/operations";
import { MAX_PAGE_SIZE } from "@longhaul/protocol";
import ms from "ms";
import { EXIT, hasCode } from "../outcome.ts";
import { printJson, printTable, tell } from "../terminal.ts";
import { readTime } from "../times.ts";
import { type GatewayFlags, openGateway } from "./gateway.ts";
import { describePart } from "./screen.ts";

type Filter = Record<string, string | undefined>;
type ListFlags = GatewayFlags & { limit: string; agent?: string; tenant?: string };
type TaskFilters = { state?: string[]; subject?: string; since?: string; until?: string; search?: string };

const age = (time: string): string => ms(Math.max(Date.now() - Date.parse(time), 1000));

/** Reads pages until it has `--limit` rows. */
async function readRows<Page extends { nextPageToken: string }, Row>(
  path: string,
  flags: ListFlags,
  filter: Filter,
  rowsOf: (page: Page) => Row[],
): Promise<Row[]> {
  if (!/^[1-9]\d*$/.test(flags.limit)) throw new Error(`--limit must be a whole number from 1, not "${flags.limit}".`);
  const limit = Number(flags.limit);
  const gateway = openGateway(flags);
  const rows: Row[] = [];
  let pageToken = "";
  do {
    const pageSize = String(Math.min(limit - rows.length, MAX_PAGE_SIZE));
    const given = Object.entries({ ...filter, agent: flags.agent, tenant: flags.tenant, pageSize, pageToken });
    const query = new URLSearchParams(
      given.flatMap(([name, value]): [string, string][] => (value ? [[name, value]] : [])),
    );
    const page = await gateway.get<Page>(`${path}?${query}`, "nextPageToken");
    rows.push(...rowsOf(page));
    pageToken = page.nextPageToken;
  } while (pageToken && rows.length < limit);
  if (pageToken) tell(`These are the first ${limit}. --limit gives more.`);
  return rows;
}

function moment(flag: string, typed: string | undefined): string | undefined {
  const time = readTime(flag, typed)(Date.now());
  return time === undefined ? undefined : new Date(time).toISOString();
}

export async function listTasks(flags: ListFlags & TaskFilters): Promise<number> {
  const filter = {
    state: flags.state?.join().toLowerCase().replaceAll("_", "-").replaceAll("cancelled", "canceled"),
    subject: flags.subject,
    since: moment("--since", flags.since),
    until: moment("--until", flags.until),
    q: flags.search,
  };
  const tasks = await readRows("/admin/tasks", flags, filter, (page: TaskList) => page.tasks);
  const rows = tasks.map(({ id, state, agent, owner, createdAt, preview }) => [
    id,
    state,
    agent,
    owner.subject,
    age(createdAt),
    preview,
  ]);
  if (flags.json) printJson(tasks);
  else printTable(["ID", "STATE", "AGENT", "CALLER", "AGE", "MESSAGE"], rows, "No task matches.");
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
  const agents = listed.agents.map((agent) => ({
    ...agent,
    workers: fleet?.workers.filter((worker) => worker.agents.some(({ name }) => name === agent.name)).length,
  }));
  const rows = agents.map(({ name, version, workers, description }) => [name, version, workers ?? "?", description]);
  if (flags.json) printJson(agents);
  else printTable(["NAME", "VERSION", "WORKERS", "DESCRIPTION"], rows, "No worker has registered an agent yet.");
  return EXIT.done;
}
