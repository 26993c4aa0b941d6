import { writeFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { Argument, Command, InvalidArgumentError } from "commander";
import { built, Rig } from "./processes.ts";
import { chartOf } from "./report/chart.ts";
import { writeFlameGraph } from "./report/flame.ts";
import { type Result, rounded } from "./report/results.ts";
import { tableOf } from "./report/table.ts";
import { PROCESSES } from "./works/processes.ts";
import { RATES } from "./works/rates.ts";
import { STREAMS } from "./works/streams.ts";
import { WAITS } from "./works/waits.ts";
import type { Entry, Figures, Work } from "./works/work.ts";

const WORKS: Work[] = [...RATES, ...STREAMS, ...WAITS, ...PROCESSES];

interface Options {
  runs: number;
  seconds: number;
  warmUp: number;
  systems?: string[];
  url?: string;
  profile?: boolean;
  chart?: string;
}

let rig: Rig | undefined;

async function runOnce(entry: Entry, name: string, options: Options): Promise<Figures> {
  const own = new Rig();
  rig = own;
  async function watch<Found>(part: () => Promise<Found>): Promise<Found> {
    const members = options.profile ? own.members : [];
    await Promise.all(members.map(({ ask }) => ask?.("startProfile")));
    const found = await part();
    for (const member of members) {
      const profile = await member.ask?.<Profiler.Profile>("endProfile");
      if (profile) writeFlameGraph(built(`../profiles/${`${name}-${member.name}`.replace(/\W+/g, "-")}`), profile);
    }
    return found;
  }
  const timing = { warmUpMs: options.warmUp * 1000, measureMs: options.seconds * 1000 };
  return entry({ rig: own, watch, ...timing }).finally(() => own.close());
}

/** The systems take turns, and each run starts its system anew. */
async function runWork({ id, title, entries, at }: Work, options: Options): Promise<Result> {
  const { url, systems } = options;
  const offered = url === undefined ? entries : at ? { [url]: at(url) } : {};
  const chosen = Object.entries(offered).filter(([name]) => systems?.includes(name.toLowerCase()) ?? true);
  const runs: Result["runs"] = {};
  for (let run = 1; run <= options.runs; run++) {
    for (const [name, entry] of chosen) {
      const figures = await runOnce(entry, `${id}-${name}`, options);
      runs[name] = [...(runs[name] ?? []), figures];
      const [figure, value = Number.NaN] = Object.entries(figures)[0] ?? [];
      console.error(`${id}, run ${run}, ${name}: ${rounded(value)} ${figure}`);
    }
  }
  return { id, title, runs };
}

async function bench(ids: string[], options: Options): Promise<void> {
  const results: Result[] = [];
  for (const work of WORKS) if (ids.length === 0 || ids.includes(work.id)) results.push(await runWork(work, options));
  if (results.every(({ runs }) => Object.keys(runs).length === 0)) {
    throw new Error("None of these systems does any of these works.");
  }
  console.log(tableOf(results));
  if (options.chart) writeFileSync(options.chart, chartOf(results));
}

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0.");
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => Promise.resolve(rig?.close()).finally(() => process.exit(1)));
}

const program: Command = new Command("npm run bench --")
  .description("Runs Longhaul and its peers in turns, checks every answer, and prints a table.")
  .addArgument(new Argument("[work...]", "Default: all").choices(WORKS.map(({ id }) => id)))
  .option("--runs <N>", "How often each system does each work", positive, 3)
  .option("--seconds <N>", "How long each run is measured", positive, 5)
  .option("--warm-up <N>", "For how many seconds it runs before that", positive, 5)
  .option("--systems <LIST>", "Only these, as in longhaul,restate", (list) => list.toLowerCase().split(/\s*,\s*/))
  .option("--url <URL>", "Load this A2A 1.0 JSON-RPC endpoint instead. It must echo a text as an artifact")
  .option("--profile", "Write a flame graph for each Node process to bench/profiles/")
  .option("--chart <FILE>", "Write the headline figures as an SVG chart")
  .action(bench);
await program.parseAsync().catch((error: Error) => program.error(`error: ${error.message}`));
