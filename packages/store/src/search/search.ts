import { A2AError } from "@longhaul/protocol";
import type { Head } from "@longhaul/task";
import type { Tiers } from "../archive/tiers.ts";
import type { Codec } from "../codec/codec.ts";
import { inParts } from "../sql/database.ts";
import type { ListPosition } from "../tasks/bands.ts";
import type { Lists } from "../tasks/lists.ts";
import type { Tasks } from "../tasks/tasks.ts";
import { passesFilter, type TaskFilter } from "./filter.ts";
import { type IndexReader, readIndex } from "./index-reads.ts";
import type { Intersection } from "./intersect.ts";
import { timeOf } from "./tables.ts";
import { readWords } from "./task-words.ts";
import type { Unindexed } from "./unindexed.ts";
import { errorWordsOf, hasWords, type WordQuery, wordsOf } from "./words.ts";

/** A search counts this many matches, and then only says that there are more. */
const MAX_COUNTED = 1000;
/** Twice what ends at 1,000 tasks a second before the archive takes it. */
const MAX_UNINDEXED = 10_000;
/** Reading the words of tasks that have no row stops after this long. */
const MAX_EXAMINING_MS = 2000;
const BATCH = 200;
const SHORTEST_START = 3;
/** Sorts below every task's id. */
const NO_ID = "00000000-0000-0000-0000-000000000000";

export interface SearchQuery extends TaskFilter {
  /** Words of its messages and artifacts. */
  text?: string;
  /** Words of the error that it failed with. */
  error?: string;
}

export interface SearchPage {
  /** Newest first. */
  heads: Head[];
  /** Where the next page starts. */
  next: ListPosition | undefined;
  total: number;
  /** If not, there may be more than `total`. */
  isExact: boolean;
  /** How many tasks were not looked at, since too many are waiting for the index. */
  unsearched: number;
}

type IdPage = Omit<SearchPage, "heads"> & { ids: string[] };

interface SearchParts {
  tiers: Tiers;
  codec: Codec;
  lists: Lists;
  tasks: Tasks;
  unindexed: Unindexed;
}

/** Tasks that are judged as they are now, whatever the index says of them. */
interface Examined {
  ids: string[];
  /** Those that pass the filter. `fits` says which readings of the query they match. */
  passing: (ListPosition & { fits: boolean[] })[];
  unsearched: number;
}

/** Finds tasks in both tiers: through the database's index, and by reading the few that it does not have yet. */
export class Search {
  readonly #parts: SearchParts;

  constructor(parts: SearchParts) {
    this.#parts = parts;
  }

  /** False with no database, and while the first release may still run. `find` needs it. */
  get isIndexed(): boolean {
    return this.#parts.tiers.isArchiving;
  }

  /** For a scan: reads the task's words if the query has any. */
  async matches(head: Head, query: SearchQuery): Promise<boolean> {
    if (!passesFilter(head, query)) return false;
    if (!seeksWords(query)) return true;
    const words = await readWords(this.#parts, head);
    return wordQueries(query).some((wanted) => hasWords(words, wanted));
  }

  async find(query: SearchQuery, size: number, after?: ListPosition): Promise<SearchPage> {
    if (seeksWords(query) && this.#parts.codec.isEncrypting) throw wordsAreEncrypted();
    const { ids, ...page } = await this.#findIds(query, size, after);
    // A task may have changed since it was indexed.
    return { ...page, heads: await this.#passing(ids, query) };
  }

  async #passing(ids: string[], filter: TaskFilter): Promise<Head[]> {
    const heads = await this.#parts.tasks.readableHeads(ids);
    return heads.flatMap((head) => (head && passesFilter(head, filter) ? head : []));
  }

  async #findIds(query: SearchQuery, size: number, after: ListPosition | undefined): Promise<IdPage> {
    const readings = seeksWords(query) ? wordQueries(query) : [undefined];
    const examined = await this.#examine(query, readings);
    return readIndex(this.#parts.tiers, async (index) => {
      const outdated = await index.positionsOf(examined.ids);
      const { unsearched } = examined;
      for (const [reading, words] of readings.entries()) {
        const read = async (until: number | undefined): Promise<Intersection> => {
          const { positions, cutAt } = await index.find({ ...query, until }, words, MAX_COUNTED);
          return { positions: positions.filter((position) => !outdated.has(position)), cutAt };
        };
        const live = examined.passing.filter(({ fits }) => fits[reading]);
        const all = await read(query.until);
        const total = all.positions.length + live.length;
        if (total === 0 && all.cutAt === undefined) continue;

        const rest = after ? await read(Math.min(after.time + 1, query.until ?? Infinity)) : all;
        const isExact = all.cutAt === undefined && unsearched === 0;
        const page = await pageOf(index, rest, live, size, after);
        return { ...page, total: isExact ? total : Math.min(total, MAX_COUNTED), isExact, unsearched };
      }
      return { ids: [], next: undefined, total: 0, isExact: unsearched === 0, unsearched };
    });
  }

  async #examine(query: SearchQuery, readings: (WordQuery | undefined)[]): Promise<Examined> {
    const { ids, leftOut } = await this.#parts.unindexed.list(MAX_UNINDEXED);
    const sought = ids.filter((id) => id.startsWith(query.idPrefix ?? ""));
    const examined: Examined = { ids: [], passing: [], unsearched: leftOut + sought.length };
    const deadline = performance.now() + MAX_EXAMINING_MS;
    for (const part of inParts(sought, BATCH)) {
      if (performance.now() > deadline) break;
      const passing = (await this.#passing(part, query)).map(async (head) => {
        const words = seeksWords(query) ? await readWords(this.#parts, head) : [];
        const fits = readings.map((wanted) => !wanted || hasWords(words, wanted));
        return { id: head.id, time: Math.floor(head.createdAt), fits };
      });
      examined.passing.push(...(await Promise.all(passing)));
      examined.ids.push(...part);
      examined.unsearched -= part.length;
    }
    return examined;
  }
}

function seeksWords({ text, error }: SearchQuery): boolean {
  return text !== undefined || error !== undefined;
}

/** The ways to read a query, of which the first that finds a task counts: whole words, then the last one as a start. */
function wordQueries({ text, error }: SearchQuery): WordQuery[] {
  const typed = [...(text === undefined ? [] : [wordsOf(text)]), ...(error === undefined ? [] : [errorWordsOf(error)])];
  if (typed.some((words) => words.length === 0)) return [];
  const whole = [...new Set(typed.flat())];
  const starts = typed.flatMap((words) => {
    const [beforeLast = "", last = ""] = ["", ...words].slice(-2);
    // A pair comes after its second word, which is then cut short too.
    const cut = last.endsWith(`-${beforeLast.replace("_", "")}`) ? [beforeLast, last] : [last];
    return last.length >= SHORTEST_START ? cut : [];
  });
  const asStart = { whole: whole.filter((word) => !starts.includes(word)), starts };
  return [{ whole, starts: [] }, ...(starts.length > 0 ? [asStart] : [])];
}

/** Merges the index's matches with the others, by time and then id. */
async function pageOf(
  index: IndexReader,
  { positions, cutAt }: Intersection,
  live: ListPosition[],
  size: number,
  after: ListPosition | undefined,
): Promise<Pick<IdPage, "ids" | "next">> {
  // Positions are not in the order of ids within a millisecond, so whole milliseconds are read at both ends.
  const last = positions.filter((position) => timeOf(position) !== after?.time)[size] ?? 0;
  const indexed = await index.tasksAt(positions.filter((position) => timeOf(position) >= timeOf(last)));
  const found = [...indexed, ...live.filter(({ time }) => time >= (cutAt ?? 0))]
    .filter(({ time, id }) => !after || time < after.time || (time === after.time && id < after.id))
    .sort((a, b) => b.time - a.time || (a.id < b.id ? 1 : -1));
  const page = found.slice(0, size).map(({ id, time }) => ({ id, time }));
  const end = cutAt === undefined ? undefined : { time: cutAt, id: NO_ID };
  return { ids: page.map(({ id }) => id), next: found.length > size ? page.at(-1) : end };
}

function wordsAreEncrypted(): A2AError {
  return new A2AError(
    "UNSUPPORTED_OPERATION",
    "Tasks are encrypted, so their words are not indexed. Search by label, error code, id, context, caller, version, state or time.",
  );
}
