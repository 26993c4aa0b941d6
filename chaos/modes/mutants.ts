import { runDeferred } from "../../test/support/cleanup.ts";
import { tempFolder } from "../../test/support/folder.ts";
import type { JUDGES } from "../check/check.ts";
import { tally } from "../figures.ts";
import { copyBuild, type Patch } from "../system/build.ts";
import { runFaults } from "./faults.ts";
import type { Common } from "./options.ts";

/** A seed fixes the faults, but not what is in flight when they come. */
const TRIES = 5;

interface Mutant {
  without: string;
  patch: Patch;
  /** The faults that the missing part is there for. */
  only: string[];
  faults: number;
  /** The rule under which the checker must report it. */
  breaks: keyof typeof JUDGES;
}

const MUTANTS: Mutant[] = [
  {
    without: "the epoch check",
    patch: { find: / && \w+\.epoch === epoch\d*;/, replace: ";" },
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
    without: "the reconciler",
    patch: { find: /\brun: reconcile\d*,/, replace: "run: async () => {}," },
    only: ["lose-redis-replies"],
    faults: 4,
    breaks: "1 Accepted means stored",
  },
];

/** Shows that the checker can fail. True if it catches every mutant. */
export async function runMutants(options: Common): Promise<boolean> {
  // A patch that no longer fits is found before anything runs.
  for (const { patch } of MUTANTS) copyBuild(tempFolder(), patch);
  let caught = 0;
  for (const mutant of MUTANTS) if (await isCaught(mutant, options)) caught++;
  console.log(`The checker caught ${caught} of ${MUTANTS.length} mutants.`);
  return caught === MUTANTS.length;
}

async function isCaught({ without, breaks, ...mutant }: Mutant, options: Common): Promise<boolean> {
  for (let nth = 1; nth <= TRIES; nth++) {
    const seed = `${options.seed}.${nth}`;
    const { violations } = await runFaults({ ...options, ...mutant, seed, tasks: 240 }).finally(runDeferred);
    const found = violations.find(({ rule }) => rule === breaks);
    console.log(`Without ${without}, run ${nth}: ${tally(violations.map(({ rule }) => `× "${rule}"`))}`);
    if (!found) continue;
    console.log(`  ${found.evidence.seen.plan.label}: ${found.problem}`);
    return true;
  }
  console.log(`  The checker should have reported "${breaks}".`);
  return false;
}
