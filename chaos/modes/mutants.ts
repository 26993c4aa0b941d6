import { runDeferred } from "../../test/support/cleanup.ts";
import { tempFolder } from "../../test/support/folder.ts";
import type { JUDGES } from "../check/check.ts";
import { tally } from "../figures.ts";
import { copyBuild, type Patch } from "../system/build.ts";
import { POINT_PATCHES } from "../system/points.ts";
import { runFaults } from "./faults.ts";
import type { Common } from "./options.ts";

/** A seed fixes the faults, but not what is in flight when they come. */
const TRIES = 5;
/** A run mostly waits for its faults to pass, so two run side by side. More would starve each other on two cores. */
const AT_ONCE = 2;

interface Mutant {
  without: string;
  patch: Patch;
  /** The faults that the missing part is there for. */
  only: string[];
  faults: number;
  slots?: number;
  /** The rule under which the checker must report it. */
  breaks: keyof typeof JUDGES;
  /** The missing part is the archive's, so the run needs a database. */
  isOfArchive?: boolean;
}

const MUTANTS: Mutant[] = [
  {
    without: "the run lane",
    patch: { find: /(forTask\("run", .*=> )reconcile\d*\(.*\)\),/, replace: "$1Promise.resolve())," },
    only: ["kill-worker"],
    faults: 2,
    // So few that tasks are blocked at their tenant's semaphore. Only the run lane adds the job of one that is admitted.
    slots: 6,
    breaks: "1 Accepted means stored",
  },
  {
    without: "the epoch check",
    patch: { find: /(?<="running") && \w+\.epoch === epoch\d*;/, replace: ";" },
    only: ["freeze-worker"],
    faults: 4,
    breaks: "3 One owner",
  },
  {
    without: "the check for a repeated commit",
    patch: { find: /tonumber\(stored\[2\]\) >= \w+(\.\w+)?/, replace: "false" },
    only: ["lose-redis-replies"],
    faults: 4,
    breaks: "5 Output survives a retry clean",
  },
  {
    without: "the check of what was approved",
    patch: { find: /\w+\.request !== requestDigest\(\w+\)/, replace: "false" },
    only: ["kill-worker"],
    faults: 1,
    breaks: "9 What was approved is what runs",
  },
  {
    without: "the wait for a durable write",
    patch: { find: /\(await \w+\.done\)\.has\(item\)/, replace: "true" },
    only: ["kill-in-transaction"],
    faults: 2,
    breaks: "11 Redis holds only live work",
    isOfArchive: true,
  },
  {
    without: "the check that a task is unchanged",
    patch: { find: /if not isUnchanged\(task, base\) then/, replace: "if false then" },
    only: ["freeze-before-eviction"],
    faults: 5,
    breaks: "11 Redis holds only live work",
    isOfArchive: true,
  },
];

/** Shows that the checker can fail. True if it catches every mutant. */
export async function runMutants(options: Common): Promise<boolean> {
  // A patch that no longer fits is found before anything runs.
  for (const { patch } of MUTANTS) copyBuild(tempFolder(), [...POINT_PATCHES, patch]);
  const due = MUTANTS.map((mutant) => ({ mutant, nth: 1 }));
  const uncaught: Mutant[] = [];
  while (due.length > 0) {
    const runs = due.splice(0, AT_ONCE).map(async ({ mutant, nth }) => {
      if (await isCaught(mutant, nth, options)) return;
      if (nth < TRIES) due.push({ mutant, nth: nth + 1 });
      else uncaught.push(mutant);
    });
    await Promise.all(runs).finally(runDeferred);
  }
  for (const { without, breaks } of uncaught) {
    console.log(`Without ${without}, the checker should have reported "${breaks}".`);
  }
  console.log(`The checker caught ${MUTANTS.length - uncaught.length} of ${MUTANTS.length} mutants.`);
  return uncaught.length === 0;
}

async function isCaught(
  { without, breaks, isOfArchive, ...mutant }: Mutant,
  nth: number,
  options: Common,
): Promise<boolean> {
  const database = options.database === "none" ? "sqlite" : options.database;
  const run = isOfArchive ? { database, tasks: 40, endsAt: breaks } : { tasks: 240 };
  const { violations, tasks, system } = await runFaults({
    ...options,
    ...mutant,
    ...run,
    seed: `${options.seed}.${nth}`,
  });
  // A system that does not work at all breaks promise 1 whatever has been taken out.
  if (!isOfArchive && !tasks.some(({ task }) => task?.state === "COMPLETED")) {
    console.log(`Without ${without}, run ${nth} does not count, since no task completed.`);
    console.log(system.roles.gateway[0]?.log.slice(-1500));
    return false;
  }
  const found = violations.find(({ rule }) => rule === breaks);
  console.log(`Without ${without}, run ${nth}: ${tally(violations.map(({ rule }) => `× "${rule}"`))}`);
  const shown = found ?? violations[0];
  if (shown) console.log(`  ${shown.evidence.seen.plan.label}: ${shown.problem}`);
  return found !== undefined;
}
