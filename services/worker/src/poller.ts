/** With many partitions, the looks are spaced out to this many a second in all. */
const MOST_LOOKS_A_SECOND = 500;

/** Works on a partition, and says whether there may be more to do at once. It must not throw. */
export type PartitionWork = (partition: number) => Promise<boolean>;

/** Looks at every partition from one timer, and never at one partition twice at a time. */
export class Poller {
  readonly #work: PartitionWork;
  /** The partitions that are being worked on, and whether each needs another look afterwards. */
  readonly #busy: Map<number, boolean> = new Map();
  readonly #timer: NodeJS.Timeout;
  #stopped = false;

  constructor(partitions: number[], everyMs: number, work: PartitionWork) {
    this.#work = work;
    const interval = Math.max(everyMs, (partitions.length / MOST_LOOKS_A_SECOND) * 1000);
    this.#timer = setInterval(() => {
      for (const partition of partitions) this.look(partition);
    }, interval);
  }

  /** Looks now, ahead of the timer. */
  async look(partition: number): Promise<void> {
    const wasBusy = this.#busy.has(partition);
    this.#busy.set(partition, true);
    if (wasBusy) return;
    while (this.#busy.get(partition) && !this.#stopped) {
      this.#busy.set(partition, false);
      if (await this.#work(partition)) this.#busy.set(partition, true);
    }
    this.#busy.delete(partition);
  }

  stop(): void {
    this.#stopped = true;
    clearInterval(this.#timer);
  }
}
