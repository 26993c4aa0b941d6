import { type Amounts, digest } from "@longhaul/task";
import type { Tiers } from "../archive/tiers.ts";
import { DAY_MS, type Dimension, TASKS_KIND } from "./shares.ts";

export interface UsageFilter {
  agent?: string;
  /** Undefined means every tenant. */
  tenant?: string;
  /** Totals are kept by the day, so these take in all of each day that they touch. */
  since?: number;
  until?: number;
}

export interface UsageTotal {
  /** How many tasks have usage. */
  tasks: number;
  usage: Amounts;
}

export interface UsagePage {
  /** In the order of their names. */
  groups: (UsageTotal & { name: string | null })[];
  /** Of all that the filter lets through, on any page or in no group. */
  overall: UsageTotal;
  /** Where the next page starts, if there is one. */
  next?: string;
}

/** Reads the totals of usage. The cost depends on the number of groups and days, and not on the number of tasks. */
export function readUsage(
  tiers: Tiers,
  by: Dimension,
  { agent, tenant, since, until }: UsageFilter,
  { size, from = "" }: { size: number; from?: string },
): Promise<UsagePage> {
  return tiers.snapshot(async (sql) => {
    let rows = sql.selectFrom("usage_totals");
    if (agent !== undefined) rows = rows.where("agent", "=", digest(agent));
    if (tenant !== undefined) rows = rows.where("tenant", "=", digest(tenant));
    if (since !== undefined) rows = rows.where("day", ">=", Math.floor(since / DAY_MS));
    if (until !== undefined) rows = rows.where("day", "<", Math.ceil(until / DAY_MS));
    const sum = sql.fn.sum<number>("amount").as("amount");

    const rest = rows.where("dimension", "=", digest(by)).where("position", ">=", from);
    const positions = rest.select("position").distinct().orderBy("position");
    const next = (await positions.limit(1).offset(size).executeTakeFirst())?.position;
    const sums = await (next === undefined ? rest : rest.where("position", "<", next))
      .select(["name", "kind", sum])
      .groupBy(["position", "name", "kind"])
      .orderBy("position")
      .execute();
    const all = await rows.where("dimension", "=", digest("day")).select(["kind", sum]).groupBy("kind").execute();

    const byName = new Map<string, typeof sums>();
    for (const row of sums) {
      if (!byName.has(row.name)) byName.set(row.name, []);
      byName.get(row.name)?.push(row);
    }
    const groups = [...byName].map(([name, kinds]) => ({ name: JSON.parse(name), ...totalOf(kinds) }));
    return { groups, overall: totalOf(all), next };
  });
}

function totalOf(kinds: { kind: string; amount: number }[]): UsageTotal {
  // Adding and taking away fractions leaves errors in the last digits.
  const rounded = (amount: number): number => (Number.isInteger(amount) ? amount : Number(amount.toPrecision(12)));
  const { [TASKS_KIND]: tasks = 0, ...usage }: Amounts = Object.fromEntries(
    kinds.map(({ kind, amount }) => [JSON.parse(kind), rounded(amount)]),
  );
  return { tasks, usage };
}
