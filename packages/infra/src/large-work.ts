import { getHeapStatistics } from "node:v8";

/** JSON takes several times its size while it is parsed, checked and stored. */
const SHARE_OF_HEAP: number = 1 / 16;
/** Work that lasts longer waits for something else, such as a task's end, and must not hold up the rest. */
const LONGEST_TURN_MS = 2000;

/** Limits how many bytes of large values are processed at once, smallest first, so that no burst fills the heap. */
export class LargeWork {
  readonly #budget: number;
  readonly #waiting: { bytes: number; begin(): void }[] = [];
  #held = 0;

  constructor(budget: number = getHeapStatistics().heap_size_limit * SHARE_OF_HEAP) {
    this.#budget = budget;
  }

  /** Resolves once there is room for `bytes`, or nothing else is under way. Gives the function that ends the turn. */
  async turn(bytes: number): Promise<() => void> {
    await new Promise<void>((begin) => {
      this.#waiting.splice(this.#waiting.findLastIndex((each) => each.bytes <= bytes) + 1, 0, { bytes, begin });
      this.#admit();
    });
    let isOver = false;
    const end = (): void => {
      if (isOver) return;
      isOver = true;
      clearTimeout(lapse);
      this.#held -= bytes;
      this.#admit();
    };
    const lapse = setTimeout(end, LONGEST_TURN_MS).unref();
    return end;
  }

  #admit(): void {
    for (let [next] = this.#waiting; next; [next] = this.#waiting) {
      if (this.#held > 0 && this.#held + next.bytes > this.#budget) return;
      this.#held += next.bytes;
      this.#waiting.shift();
      next.begin();
    }
  }
}
