/**
 * How many runs a worker holds, over all of its queues. One holder at a time can ask to be alone: then nothing new
 * starts until it lets go.
 */
export class Slots {
  readonly #size: number;
  #taken = 0;
  /** Holders that are alone, or in line to be. They have given up their ordinary slot. */
  #loners = 0;
  #someoneIsAlone = false;
  #waiters: { rank: number; wake: () => void }[] = [];

  constructor(size: number) {
    this.#size = size;
  }

  get hasRoom(): boolean {
    return this.#loners === 0 && this.#taken < this.#size;
  }

  get wantedAlone(): boolean {
    return this.#loners > 0;
  }

  /** Of those who wait, the lowest `rank` hears first. */
  async whenRoom(rank: number): Promise<void> {
    while (!this.hasRoom) await this.#nextChange(rank);
  }

  takeUpTo(most: number): Slot[] {
    const slots: Slot[] = [];
    while (slots.length < most && this.hasRoom) slots.push(this.#take());
    return slots;
  }

  #take(): Slot {
    this.#taken++;
    let alone = false;
    const rejoin = (): void => {
      if (!alone) return;
      alone = false;
      this.#someoneIsAlone = false;
      this.#loners--;
      this.#taken++;
      this.#changed();
    };
    return {
      becomeAlone: async () => {
        this.#loners++;
        this.#taken--;
        this.#changed();
        while (this.#taken > 0 || this.#someoneIsAlone) await this.#nextChange();
        this.#someoneIsAlone = true;
        alone = true;
      },
      isAlone: () => alone,
      rejoin,
      release: () => {
        rejoin();
        this.#taken--;
        this.#changed();
      },
    };
  }

  #nextChange(rank = 0): Promise<void> {
    return new Promise((wake) => this.#waiters.push({ rank, wake }));
  }

  #changed(): void {
    for (const { wake } of this.#waiters.splice(0).sort((a, b) => a.rank - b.rank)) wake();
  }
}

export interface Slot {
  /** Resolves once every other slot is free. */
  becomeAlone(): Promise<void>;
  isAlone(): boolean;
  /** Makes it an ordinary slot again. */
  rejoin(): void;
  release(): void;
}
