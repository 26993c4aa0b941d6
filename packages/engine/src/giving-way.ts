/** How long a run holds back new steps for those that are still running. One of them may be waiting for a later one. */
const MAX_HOLD_BACK_MS = 30_000;

/** Decides, each time that a run is about to start steps, whether it should leave its slot to another task instead. */
export class GivingWay {
  readonly #isSlotWanted: (() => boolean) | undefined;
  readonly #requestPass: () => void;
  #hasStartedSteps = false;
  #hasTimedOut = false;
  #holdBackTimer: NodeJS.Timeout | undefined;

  constructor(isSlotWanted: (() => boolean) | undefined, requestPass: () => void) {
    this.#isSlotWanted = isSlotWanted;
    this.#requestPass = requestPass;
  }

  /** If true, the run starts no step, and hands its task over once the running ones have finished. */
  get isOn(): boolean {
    return this.#holdBackTimer !== undefined;
  }

  /** A run's first steps always start, so a task makes progress however often it gives way. */
  allowsSteps(areStepsRunning: boolean): boolean {
    const mayGiveWay = this.#hasStartedSteps && !(areStepsRunning && this.#hasTimedOut);
    this.#hasStartedSteps = true;
    if (!mayGiveWay || !this.#isSlotWanted?.()) return true;
    this.#holdBackTimer = setTimeout(() => {
      this.#hasTimedOut = true;
      this.stop();
      this.#requestPass();
    }, MAX_HOLD_BACK_MS);
    return false;
  }

  stop(): void {
    clearTimeout(this.#holdBackTimer);
    this.#holdBackTimer = undefined;
  }
}
