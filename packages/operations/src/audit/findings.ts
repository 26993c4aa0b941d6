export type FindingKind =
  | "edited"
  /** A record or a whole batch. A gap between two files counts too. */
  | "removed"
  | "reordered"
  | "inserted"
  /** No genuine seal vouches for a record. */
  | "unsealed"
  /** A seal's key is none of those that the verifier was given. */
  | "unknown-key"
  /** Two genuine seals tell different histories. */
  | "forked"
  /** The file is empty or no export, or a batch was damaged in storage. */
  | "unreadable";

/** The first thing that is wrong with a trail. `chain` and `seq` name the first record that is not as it was sealed. */
export interface Finding {
  kind: FindingKind;
  chain?: number;
  seq?: number;
  file?: string;
  line?: number;
  message: string;
}

/** Thrown to end a verification at its first finding. */
export class Found extends Error {
  readonly finding: Finding;

  constructor(finding: Finding) {
    super(finding.message);
    this.finding = finding;
  }
}

export function nameOf({ chain, seq }: { chain: number; seq: number }): string {
  return `record ${seq} of chain ${chain}`;
}

/** `fact` completes a sentence that starts with "Record 7 of chain 0". */
export function findingAbout(kind: FindingKind, place: { chain: number; seq: number }, fact: string): Finding {
  return { kind, chain: place.chain, seq: place.seq, message: `R${nameOf(place).slice(1)} ${fact}.` };
}
