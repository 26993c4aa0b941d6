import { isDeepStrictEqual } from "node:util";
import type { ArtifactEvent, Withdrawal } from "@longhaul/lifecycle";
import { type Artifact, foldArtifacts } from "@longhaul/protocol";

/**
 * The writes that stand in one artifact. A write is made by an attempt, and falls if that fails; or it is loose, made
 * outside any step, and falls if a replay does not make it again.
 */
export class ArtifactLedger {
  readonly #label: Artifact;
  #writes: ArtifactEvent[] = [];
  /** The loose writes of earlier runs. */
  #earlier: ArtifactEvent[] = [];
  #replayed = 0;

  /** `first` is the artifact as its first write sends it. */
  constructor(first: Artifact) {
    this.#label = { ...first, parts: [{ text: "" }] };
  }

  get isEmpty(): boolean {
    return this.#writes.length === 0;
  }

  /** Takes in an event of an earlier run. */
  restore(event: ArtifactEvent): void {
    if (event.withdraws) this.#drop(event.withdraws);
    else {
      this.#writes.push(event);
      if (event.attempt === undefined) this.#earlier.push(event);
    }
  }

  add(write: ArtifactEvent): void {
    this.#writes.push(write);
  }

  /** Whether a loose write is the next that an earlier run made. If so, it counts as replayed. */
  repeats({ artifact, replaces }: ArtifactEvent): boolean {
    const earlier = this.#earlier[this.#replayed];
    if (!earlier || earlier.replaces !== replaces || !isDeepStrictEqual(earlier.artifact.parts, artifact.parts))
      return false;
    this.#replayed++;
    return true;
  }

  /** The re-send that drops the loose writes which this run has not made again, if there are any. */
  withdrawUnreplayed(): ArtifactEvent | undefined {
    return this.#replayed < this.#earlier.length
      ? this.#resend({ attempts: [], keepLoose: this.#replayed })
      : undefined;
  }

  /** The re-send that drops what these attempts wrote, if they wrote anything. */
  withdrawAttempts(hasFallen: (attempt: string) => boolean): ArtifactEvent | undefined {
    const attempts = [...new Set(this.#writes.flatMap(({ attempt }) => attempt ?? []))].filter(hasFallen);
    return attempts.length > 0 ? this.#resend({ attempts }) : undefined;
  }

  #resend(withdraws: Withdrawal): ArtifactEvent {
    this.#drop(withdraws);
    const [standing] = foldArtifacts(this.#writes.map(({ artifact, replaces }) => ({ artifact, append: !replaces })));
    return { artifact: { ...this.#label, ...standing }, append: false, withdraws };
  }

  #drop({ attempts, keepLoose = Infinity }: Withdrawal): void {
    const fallen = new Set(attempts);
    const unreplayed = new Set(this.#earlier.slice(keepLoose));
    this.#earlier = this.#earlier.slice(0, keepLoose);
    this.#writes = this.#writes.filter((write) =>
      write.attempt === undefined ? !unreplayed.has(write) : !fallen.has(write.attempt),
    );
  }
}
