import type { JournalEntry, LogEvent } from "@longhaul/task";
import type { News, Position } from "./host.ts";

/** The memory that the engine takes for an entry of the journal and for an event, besides their content. */
const ENTRY_BYTES = 500;
const EVENT_BYTES = 200;

/** The size and the last entries of the journal and log that a replay has read. A cached run resumes after them. */
export class PastEnd {
  #bytes = 0;
  /** Measured only when asked, since most runs never are. */
  readonly #unmeasured: JournalEntry[] = [];
  #lastEntry: JournalEntry | undefined;
  /** Undefined if a later commit has added only to the journal. If that entry survives, so does the log before it. */
  #lastEvent: LogEvent | undefined;

  /** An estimate, less the content of events. An executor tends to hold a decoded copy of each result. */
  get bytes(): number {
    for (const entry of this.#unmeasured.splice(0))
      this.#bytes += ENTRY_BYTES + 2 * (entry.type === "step" ? entry.value : JSON.stringify(entry)).length;
    return this.#bytes;
  }

  absorb(journal: JournalEntry[], log: LogEvent[]): void {
    for (const entry of journal) this.#unmeasured.push(entry);
    this.#bytes += log.length * EVENT_BYTES;
    this.#lastEntry = journal.at(-1) ?? this.#lastEntry;
    if (log.length + journal.length > 0) this.#lastEvent = log.at(-1);
  }

  /** Where to read from, so that what is read starts with the last of what is known. */
  overlap({ journal, log }: Position): Position {
    return { journal: journal - 1, log: this.#lastEvent ? log - 1 : log };
  }

  /** Takes the overlap off. Undefined if it differs, as after a failover in which Redis has lost writes. */
  after({ journal, log }: News): Pick<News, "journal" | "log"> | undefined {
    const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
    if (!isSame(journal[0], this.#lastEntry) || (this.#lastEvent && !isSame(log[0], this.#lastEvent))) return undefined;
    return { journal: journal.slice(1), log: log.slice(this.#lastEvent ? 1 : 0) };
  }
}
