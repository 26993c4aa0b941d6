import { MAX_PAGE_SIZE } from "@longhaul/protocol";
import { printNote } from "../terminal.ts";
import { type GatewayFlags, openGateway } from "./gateway.ts";

type Filter = Record<string, string | string[] | undefined>;
export type ListFlags = GatewayFlags & { limit: string; agent?: string; tenant?: string };

/** Reads pages until it has `--limit` rows. */
export async function readRows<Page extends { nextPageToken: string; total?: number; totalAtLeast?: number }, Row>(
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
  let all: number | string | undefined;
  do {
    const pageSize = String(Math.min(limit - rows.length, MAX_PAGE_SIZE));
    const given = Object.entries({ ...filter, agent: flags.agent, tenant: flags.tenant, pageSize, pageToken });
    const query = new URLSearchParams(
      given.flatMap(([name, value]): [string, string][] => [value || []].flat().map((each) => [name, each])),
    );
    const page = await gateway.get<Page>(`${path}?${query}`, "nextPageToken");
    rows.push(...rowsOf(page));
    pageToken = page.nextPageToken;
    all = page.total ?? (page.totalAtLeast ? `at least ${page.totalAtLeast}` : undefined);
  } while (pageToken && rows.length < limit);
  if (pageToken) printNote(`These are the first ${limit}. --limit gives more.${all ? ` There are ${all}.` : ""}`);
  return rows;
}
