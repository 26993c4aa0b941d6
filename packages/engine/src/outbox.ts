import type { Change } from "@longhaul/lifecycle";

/** Past either of these, `write()` waits for the commit. */
const ROOM_FOR_EDITS = 2000;
const ROOM_FOR_BYTES: number = 1024 * 1024;

/** Adds to a change. If the commit meets a conflict, it is applied again to a change of the newer head. */
export type Edit = (change: Change) => void;

export interface Batch {
  edits: Edit[];
  /** To be called once the batch is committed. */
  waiters: (() => void)[];
}

/** What a run has yet to commit, in order. It piles up only while a commit is in flight: there is no timer. */
export class Outbox {
  readonly #onPush: () => void;
  #batch: Batch = { edits: [], waiters: [] };
  #bytes = 0;

  constructor(onPush: () => void) {
    this.#onPush = onPush;
  }

  get isFull(): boolean {
    return this.#batch.edits.length >= ROOM_FOR_EDITS || this.#bytes >= ROOM_FOR_BYTES;
  }

  push(edit: Edit, bytes = 0): void {
    this.#batch.edits.push(edit);
    this.#bytes += bytes;
    this.#onPush();
  }

  /** Resolves once all that was pushed is committed, or the run is over. */
  committed(): Promise<void> {
    return new Promise((resolve) => this.#batch.waiters.push(resolve));
  }

  take(): Batch {
    const batch = this.#batch;
    this.#batch = { edits: [], waiters: [] };
    this.#bytes = 0;
    return batch;
  }

  /** Puts a batch that was not committed back in front. */
  restore({ edits, waiters }: Batch): void {
    this.#batch = { edits: edits.concat(this.#batch.edits), waiters: waiters.concat(this.#batch.waiters) };
  }
}
