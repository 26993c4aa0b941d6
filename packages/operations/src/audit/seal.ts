// The format of a sealed batch, which docs/audit.md describes. It is stored and exported, so it must not change.
import { createHash, type KeyObject, sign, verify } from "node:crypto";
import { z } from "zod";
import { isoTime } from "../iso-time.ts";
import type { SigningKey } from "./keys.ts";

const SIGNED = /^(\{"seal":.*),"signature":"([\w-]{86})"\}$/;
const NUMBERED = /^\{"chain":(\d+),"seq":(\d+),/;

/** What JSON leaves as it is, though some programs take it for the end of a line or a terminal's command. */
const UNSAFE_IN_A_LINE = /[\u007f-\u009f\u2028\u2029]/g;

/** Where a chain stands after a record. */
export interface Link {
  seq: number;
  hash: string;
}

export const BEFORE_ALL: Link = { seq: 0, hash: "" };

const sealSchema = z.object({
  /** The format's version. */
  seal: z.literal(1),
  chain: z.int(),
  /** How many the installation has. */
  chains: z.int(),
  first: z.int(),
  at: z.string(),
  key: z.string(),
  previous: z.string(),
  /** One for each record, so that even someone who computes them all again cannot hide which one was changed. */
  hashes: z.array(z.string()).nonempty(),
});
export type Seal = z.output<typeof sealSchema>;

export function hashOf(previous: string, line: string): string {
  return createHash("sha256").update(previous).update(line).digest("base64url");
}

export interface Batch {
  chain: number;
  chains: number;
  after: Link;
  at: number;
  records: object[];
}

/** Gives the batch as JSON Lines, with the seal first, and where it leaves the chain. */
export function sealBatch({ chain, chains, after, at, records }: Batch, key: SigningKey): { text: string; end: Link } {
  let end = after;
  const hashes: string[] = [];
  const lines = records.map((record) => {
    const seq = end.seq + 1;
    const line = JSON.stringify({ chain, seq, ...record }).replace(UNSAFE_IN_A_LINE, escaped);
    end = { seq, hash: hashOf(end.hash, line) };
    hashes.push(end.hash);
    return line;
  });
  const first = after.seq + 1;
  const seal: Seal = { seal: 1, chain, chains, first, at: isoTime(at), key: key.id, previous: after.hash, hashes };
  const signature = sign(null, Buffer.from(JSON.stringify(seal)), key.privateKey).toString("base64url");
  return { text: `${JSON.stringify({ ...seal, signature })}\n${lines.join("\n")}\n`, end };
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Undefined if the line does not have the form of a seal. Until `isSignedBy` says so, the seal is only a claim. */
export function readSeal(line: string): { seal: Seal; isSignedBy(key: KeyObject): boolean } | undefined {
  const [, start, text = ""] = SIGNED.exec(line) ?? [];
  if (start === undefined) return undefined;
  const signed = `${start}}`;
  const signature = Buffer.from(text, "base64url");
  try {
    return {
      seal: sealSchema.parse(JSON.parse(signed)),
      // Several texts decode to one signature.
      isSignedBy: (key) =>
        signature.toString("base64url") === text && verify(null, Buffer.from(signed), key, signature),
    };
  } catch {
    return undefined;
  }
}

/** Which record a line claims to be. */
export function readPlace(line: string): { chain: number; seq: number } | undefined {
  const match = NUMBERED.exec(line);
  return match ? { chain: Number(match[1]), seq: Number(match[2]) } : undefined;
}
