import type { JournalEntry, RequestDetails } from "@longhaul/lifecycle";
import type { Message } from "@longhaul/protocol";

type EntryOf<Type extends JournalEntry["type"]> = Extract<JournalEntry, { type: Type }>;
export type Result = EntryOf<"step" | "step-failed" | "wait" | "race">;
export type Retry = EntryOf<"retry">;

interface Recorded {
  result: Result;
  position: number;
  /** The latest time in the journal up to this entry. */
  time: number;
}

/**
 * Hands recorded results to the executor. Of those that it has asked for, the earliest recorded goes first, one at a
 * time. New results take the same way once they are committed, so a replay interleaves as the first run did.
 */
export class Journal {
  request: RequestDetails = {};
  readonly mail: Message[] = [];
  readonly notes: EntryOf<"note">[] = [];
  /** For a clean-up: the encoded results of the ended task's steps. */
  readonly inherited: Map<string, string> = new Map();
  /** The finished steps that the executor has not asked for. */
  readonly unreached: Set<string> = new Set();
  /** How many entries have been read. */
  length = 0;
  /** The furthest position from which a result has been handed over. */
  position = 0;
  /** The size of all results of steps and calls. */
  bytes = 0;
  /** The replay-safe time: that of the latest result handed over. */
  now: number;

  readonly #onReady: () => void;
  readonly #recorded: Map<string, Recorded> = new Map();
  readonly #retries: Map<string, Retry[]> = new Map();
  readonly #askers: Map<string, (result: Result) => void> = new Map();
  /** Asked for and recorded. The earliest is last. */
  readonly #ready: Recorded[] = [];
  #latestTime: number;

  constructor(startedAt: number, onReady: () => void) {
    this.now = startedAt;
    this.#latestTime = startedAt;
    this.#onReady = onReady;
  }

  get hasReady(): boolean {
    return this.#ready.length > 0;
  }

  /** Takes in the next entries, which must be committed. */
  absorb(entries: JournalEntry[]): void {
    for (const entry of entries) {
      this.length++;
      this.#latestTime = Math.max(this.#latestTime, entry.at);
      if (entry.type === "request") this.request = entry.request;
      else if (entry.type === "mail") this.mail.push(entry.message);
      else if (entry.type === "inherited") this.inherited.set(entry.name, entry.value);
      else if (entry.type === "note") this.notes.push(entry);
      else if (entry.type === "retry") this.#retries.set(entry.name, [...this.retriesOf(entry.name), entry]);
      else {
        const recorded = { result: entry, position: this.length, time: this.#latestTime };
        if (entry.type === "step") this.bytes += entry.value.length;
        if (entry.type === "wait" && entry.kind === "call") this.bytes += JSON.stringify(entry.outcome).length;
        this.#recorded.set(entry.name, recorded);
        if (this.#askers.has(entry.name)) this.#makeReady(recorded);
        else if (entry.type === "step") this.unreached.add(entry.name);
      }
    }
  }

  find(name: string): Result | undefined {
    return this.#recorded.get(name)?.result;
  }

  /** The steps that have ended under this prefix, oldest first. None of them counts as unreached from now on. */
  reachSteps(prefix: string): EntryOf<"step" | "step-failed">[] {
    return [...this.#recorded.values()].flatMap(({ result }) => {
      if (!result.name.startsWith(prefix) || (result.type !== "step" && result.type !== "step-failed")) return [];
      this.unreached.delete(result.name);
      return result;
    });
  }

  retriesOf(name: string): Retry[] {
    return this.#retries.get(name) ?? [];
  }

  /** Resolves with the result of this name when its turn comes. It stays pending for as long as there is none. */
  expect(name: string): Promise<Result> {
    return new Promise((resolve) => {
      this.#askers.set(name, resolve);
      this.unreached.delete(name);
      const recorded = this.#recorded.get(name);
      if (recorded) this.#makeReady(recorded);
    });
  }

  /** Hands over one result. Let the executor's microtasks drain before the next. */
  handOver(): void {
    const next = this.#ready.pop();
    if (!next) return;
    this.now = Math.max(this.now, next.time);
    this.position = Math.max(this.position, next.position);
    this.#askers.get(next.result.name)?.(next.result);
    this.#askers.delete(next.result.name);
  }

  #makeReady(recorded: Recorded): void {
    let [low, high] = [0, this.#ready.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#ready[middle]?.position ?? 0) > recorded.position) low = middle + 1;
      else high = middle;
    }
    this.#ready.splice(low, 0, recorded);
    this.#onReady();
  }
}
