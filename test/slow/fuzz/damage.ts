// Valid input with a few things wrong gets further into a parser than random input does.
import fc from "fast-check";
import { vi } from "vitest";

function wholeNumber(variable: string, otherwise: number): number {
  const text = process.env[variable]?.trim() || String(otherwise);
  if (!/^\d{1,9}$/.test(text)) throw new Error(`${variable} must be a whole number of up to 9 digits, not "${text}".`);
  return Number(text);
}

const seed = wholeNumber("FUZZ_SEED", 20_261_225);
const scale = Math.max(1, wholeNumber("FUZZ_SCALE", 1));
vi.setConfig({ testTimeout: Math.min(300_000 * scale, 2 ** 31 - 1) });

/** Runs a check that gives each input's outcome. Each of `outcomes` must come up, or the inputs miss the parser. */
export async function fuzz(inputs, runs: number, outcomes: unknown[], check) {
  const seen = new Set();
  const property = fc.asyncProperty(inputs, async (input) => void seen.add(await check(input)));
  await fc.assert(property, { seed, numRuns: runs * scale, endOnFailure: true, unbiased: true });
  const missed = outcomes.filter((outcome) => !seen.has(outcome));
  if (missed.length > 0) throw new Error(`No input led to ${missed.join(", ")}. They led to ${[...seen].join(", ")}.`);
}

export const choice = fc.nat();
export const pick = (list, index: number) => list[index % list.length];

const AWKWARD = [
  ...[undefined, null, "", -1, 0, 2 ** 31, 2 ** 53 - 1, 1.5, 1e300, [], {}, [null], true],
  ...["__proto__", "constructor", "\ud800", "\0", "a\r\nb", "%", "..", "*", "x".repeat(300), "0001-01-01T00:00:00Z"],
];
export const junk = fc.oneof(fc.constantFrom(...AWKWARD), fc.jsonValue({ maxDepth: 2 }), fc.string({ unit: "binary" }));

/** Changes to a JSON value. */
export const damage = fc.array(fc.record({ at: choice, value: junk }), { minLength: 1, maxLength: 3 });

function slotsOf(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]);
}

export function damaged(valid, changes) {
  const root = { valid: structuredClone(valid) };
  for (const { at, value } of changes) {
    const [parent, key] = pick(slotsOf(root), at);
    parent[key] = structuredClone(value);
  }
  return root.valid;
}

const PIECES = [
  ..." \t\n\0,;:=-+._/\\?#&@*\"'%[]{}0129aez",
  ...["", "\r\n", "\ufeff", "\u00a0", "\ud800", "é", "１", "😀", "%00", "%ff", "%2f", "%0a", "..", "://", "::"],
  ...["-1", "1e400", "0x10", "NaN", "65536", "9007199254740993", "9".repeat(400), "__proto__", "x".repeat(300)],
];

/** Changes to a text. With none, the valid text itself is tried. */
export const typos = fc.array(
  fc.record({ at: choice, drop: fc.constantFrom(0, 0, 1, 1, 3, 1e6), insert: fc.constantFrom(...PIECES) }),
  { maxLength: 3 },
);

export function mistyped(text: string, changes): string {
  return changes.reduce((result, { at, drop, insert }) => {
    const start = at % (result.length + 1);
    return result.slice(0, start) + insert + result.slice(start + drop);
  }, text);
}

/** One of these texts, mistyped. */
export const nearly = (...texts: string[]) =>
  fc.tuple(fc.constantFrom(...texts), typos).map(([text, changes]) => mistyped(text, changes));
