import type { Store, Tally } from "@longhaul/store";
import { STATES, type State } from "@longhaul/task";
import { z } from "zod";
import type { Identity } from "../../auth/identity.ts";
import { isoTime } from "../../iso-time.ts";
import { keyword } from "./query-values.ts";
import { scopeOf, scopeQuerySchema } from "./scope.ts";

const MINUTE_MS = 60_000;
const PERIODS = {
  "1h": { points: 60, stepMs: MINUTE_MS },
  "6h": { points: 72, stepMs: 5 * MINUTE_MS },
  "24h": { points: 72, stepMs: 20 * MINUTE_MS },
};

export const overviewQuerySchema = scopeQuerySchema.extend({ period: keyword(["1h", "6h", "24h"]).default("1h") });
export type OverviewQuery = z.output<typeof overviewQuerySchema>;

const latency = z.int().optional().describe("From sent to completed, waits included. Absent if none completed.");
const endsSchema = z.object({
  completed: z.int(),
  failed: z.int(),
  canceled: z.int(),
  rejected: z.int(),
  p50Ms: latency,
  p95Ms: latency,
});
type Ends = z.output<typeof endsSchema>;

export const overviewSchema = z.object({
  states: z.array(z.object({ state: z.enum(STATES), count: z.int() })).describe("The tasks that are stored now."),
  ended: endsSchema.describe("The tasks that ended in the period."),
  agents: z.array(endsSchema.extend({ agent: z.string() })).describe("The same, for each agent."),
  stepMs: z.int(),
  points: z.array(
    endsSchema.extend({
      at: z.iso.datetime().describe("The start of the step. The last step is still under way."),
      queued: z.int().describe("Tasks that had yet to start at the end of the step."),
    }),
  ),
});
export type Overview = z.output<typeof overviewSchema>;

export async function readOverview(store: Store, caller: Identity, query: OverviewQuery): Promise<Overview> {
  const scope = await scopeOf(store, caller, query);
  const { points, stepMs } = PERIODS[query.period];
  const now = store.clock.now();
  const from = (Math.floor(now / stepMs) - points + 1) * stepMs;
  const starts = Array.from({ length: points }, (_, index) => from + index * stepMs);
  const [states, stillQueued, all] = await Promise.all([
    store.catalog.countStates(scope),
    store.catalog.countSubmitted(
      scope,
      starts.map((start) => start + stepMs),
    ),
    store.tallies.read(scope.tenant, from, now),
  ]);
  const tallies = all.filter(({ agent }) => scope.agents.includes(agent));

  const steps = starts.map((start, index) => ({ start, tallies: Array.of<Tally>(), queued: stillQueued[index] ?? 0 }));
  const stepOf = (time: number): number => Math.max(0, Math.floor((time - from) / stepMs));
  for (const tally of tallies) {
    if (tally.what !== "queued") steps[stepOf(tally.at)]?.tallies.push(tally);
    else for (const step of steps.slice(stepOf(tally.since), stepOf(tally.at))) step.queued += tally.count;
  }
  return {
    states: [...states].map(([state, count]) => ({ state, count })),
    ended: sumEnds(tallies),
    agents: scope.agents.map((agent) => ({ agent, ...sumEnds(tallies.filter((tally) => tally.agent === agent)) })),
    stepMs,
    points: steps.map((step) => ({
      at: isoTime(step.start),
      queued: step.queued,
      ...sumEnds(step.tallies),
    })),
  };
}

function sumEnds(tallies: Tally[]): Ends {
  const count = (state: State): number =>
    tallies.reduce((sum, tally) => sum + (tally.what === state ? tally.count : 0), 0);
  const completed = count("completed");
  const durations = tallies.flatMap((tally) => (tally.what === "completed" ? [tally] : []));
  durations.sort((a, b) => a.durationMs - b.durationMs);
  const percentile = (fraction: number): number | undefined => {
    let seen = 0;
    return durations.find((tally) => {
      seen += tally.count;
      return seen >= fraction * completed;
    })?.durationMs;
  };
  return {
    completed,
    failed: count("failed"),
    canceled: count("canceled"),
    rejected: count("rejected"),
    p50Ms: percentile(0.5),
    p95Ms: percentile(0.95),
  };
}
