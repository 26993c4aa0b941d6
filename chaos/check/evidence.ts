import type { Census, Entry, Move, RunEntry } from "../agent/ledger.ts";
import { type Frame, isTerminal, type Seen } from "../clients/seen.ts";
import type { FaultRecord } from "../faults/fault.ts";

export type Deeds = Extract<Entry, RunEntry>[];

/** What a judge is given about one task. None of it comes from Longhaul's timelines and metrics. */
export interface Case {
  seen: Seen;
  /** The task's lines of the ledger. */
  deeds: Deeds;
  /** For the report alone. */
  moves: Extract<Entry, Move>[];
  censuses: Extract<Entry, Census>[];
  faults: FaultRecord[];
}

/** Says in what ways a promise was broken. */
export type Judge = (evidence: Case) => Iterable<string>;

export function deedsOf<Kind extends Deeds[number]["did"]>(deeds: Deeds, kind: Kind): Extract<Entry, { did: Kind }>[] {
  return deeds.filter((deed): deed is Extract<Deeds[number], { did: Kind }> => deed.did === kind);
}

export function framesOf({ readings, log = [] }: Seen): Frame[] {
  return [...readings.flatMap(({ frames }) => frames), ...log];
}

export const endOf = (seen: Seen): Frame | undefined => framesOf(seen).find(isTerminal);

export function faultsBetween(faults: FaultRecord[], from: number, to: number): FaultRecord[] {
  return faults.filter((fault) => fault.from <= to && fault.to >= from);
}

/** Each artifact's text, as a stock client folds it. It shares no code with Longhaul's own folding. */
export function fold(frames: Frame[]): Record<string, string> {
  let texts: Record<string, string> = {};
  for (const { artifacts, update } of frames) {
    if (artifacts) texts = { ...artifacts };
    if (update) texts[update.artifactId] = (update.append ? (texts[update.artifactId] ?? "") : "") + update.text;
  }
  return texts;
}
