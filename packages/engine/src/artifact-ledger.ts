import { isDeepStrictEqual } from "node:util";
import { type Artifact, foldArtifacts } from "@longhaul/protocol";
import { type ArtifactEvent, lengthOfParts, type Withdrawal } from "@longhaul/task";

/** A withdrawal that leaves fewer writes than this untouched stores the whole artifact again. */
const LEAST_WRITES_BEFORE_CUT = 8;

/**
 * The writes that make up one artifact. A write inside a step is withdrawn if its attempt fails. A write outside any
 * step is called loose, and is withdrawn if a replay does not make it again.
 */
export class ArtifactLedger {
  readonly #label: Artifact;
  readonly #writes: ArtifactEvent[] = [];
  /** The loose writes of all runs. This run has made the first `#replayed` of them. */
  readonly #loose: ArtifactEvent[] = [];
  #replayed = 0;
  /** How many writes each attempt has made that is not known to have succeeded. */
  readonly #open: Map<string, number> = new Map();

  /** `first` is the artifact as its first write sends it. */
  constructor(first: Artifact) {
    this.#label = { ...first, parts: [{ text: "" }] };
  }

  get isEmpty(): boolean {
    return this.#writes.length === 0;
  }

  get openAttempts(): string[] {
    return [...this.#open.keys()];
  }

  /** Takes in an event of an earlier run. */
  restore(event: ArtifactEvent): void {
    if (event.withdraws) {
      this.#drop(event.withdraws);
      return;
    }
    const { attempt } = event;
    this.#writes.push(event);
    if (attempt === undefined) this.#loose.push(event);
    else this.#open.set(attempt, (this.#open.get(attempt) ?? 0) + 1);
  }

  /** Before a loose write, call `withdrawUnreplayed`. */
  add(write: ArtifactEvent): void {
    this.restore(write);
    if (write.attempt === undefined) this.#replayed++;
  }

  keep(attempt: string): void {
    this.#open.delete(attempt);
  }

  /** Whether a loose write is the next that an earlier run made. If so, it counts as replayed. */
  repeats({ artifact, replaces }: ArtifactEvent): boolean {
    const earlier = this.#loose[this.#replayed];
    if (!earlier || earlier.replaces !== replaces || !isDeepStrictEqual(earlier.artifact.parts, artifact.parts))
      return false;
    this.#replayed++;
    return true;
  }

  /** The re-send that drops the loose writes which this run has not made again, if there are any. */
  withdrawUnreplayed(): ArtifactEvent | undefined {
    if (this.#replayed === this.#loose.length) return undefined;
    const withdraws = { attempts: [], keepLoose: this.#replayed };
    this.#drop(withdraws);
    return this.#resend(withdraws);
  }

  /** The event that drops what these attempts wrote, if they wrote anything. */
  withdrawAttempts(failed: string[], mayCut: boolean): ArtifactEvent | undefined {
    const withdraws = { attempts: failed.filter((attempt) => this.#open.has(attempt)) };
    if (withdraws.attempts.length === 0) return undefined;
    const { from, end } = this.#drop(withdraws);
    if (!mayCut || from < LEAST_WRITES_BEFORE_CUT || !end.every((write) => this.#onlyAppends(write)))
      return this.#resend(withdraws);

    const cut = {
      length: lengthOfParts(end.flatMap(({ artifact }) => artifact.parts)),
      standing: this.#writes.slice(from).map(({ artifact: { parts } }) => ({ parts })),
    };
    return { artifact: { artifactId: this.#label.artifactId, parts: [] }, append: false, withdraws, cut };
  }

  /** Whether a cut of its length undoes all that the write did. */
  #onlyAppends({ artifact, replaces }: ArtifactEvent): boolean {
    const keepsLabel = (["name", "description", "metadata"] as const).every(
      (field) => artifact[field] === undefined || isDeepStrictEqual(artifact[field], this.#label[field]),
    );
    return !replaces && keepsLabel && artifact.parts.every(({ text }) => text !== "");
  }

  #resend(withdraws: Withdrawal): ArtifactEvent {
    const [standing] = foldArtifacts(this.#writes.map(({ artifact, replaces }) => ({ artifact, append: !replaces })));
    return { artifact: { ...this.#label, ...standing }, append: false, withdraws };
  }

  /** Removes the withdrawn writes. Gives the index of the first, and all writes that were there from that index on. */
  #drop({ attempts, keepLoose = Infinity }: Withdrawal): { from: number; end: ArtifactEvent[] } {
    const failed = new Set(attempts);
    const unreplayed = new Set(this.#loose.splice(keepLoose));
    const isWithdrawn = (write: ArtifactEvent | undefined): boolean =>
      write !== undefined && (write.attempt === undefined ? unreplayed.has(write) : failed.has(write.attempt));

    let left = attempts.reduce((sum, attempt) => sum + (this.#open.get(attempt) ?? 0), unreplayed.size);
    let from = this.#writes.length;
    while (left > 0 && from > 0) if (isWithdrawn(this.#writes[--from])) left--;
    const end = this.#writes.splice(from);
    for (const write of end) if (!isWithdrawn(write)) this.#writes.push(write);
    for (const attempt of attempts) this.#open.delete(attempt);
    return { from, end };
  }
}
