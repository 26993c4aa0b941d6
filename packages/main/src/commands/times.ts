import { durationSchema } from "@longhaul/agent";
import { z } from "zod";

const instant = z.union([
  z.iso.date(),
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
]);

/** Reads a flag's time or age. Gives the function that turns it into milliseconds since 1970, given the time now. */
export function readTime(flag: string, typed: string | undefined): (now: number) => number | undefined {
  if (typed === undefined) return () => undefined;
  const text = typed.trim();
  // Months are what many mean, and minutes are what they would get.
  if (/\d ?m$/i.test(text)) {
    throw new Error(`${flag} ${text} could mean minutes or months. Write it as 30min, or in days, as 90d.`);
  }
  const age = text.toLowerCase() === "now" ? 0 : durationSchema.safeParse(text).data;
  if (age !== undefined) return (now) => now - age;
  const time = instant.safeParse(text.toUpperCase().replace(" ", "T")).data;
  if (time !== undefined) return () => Date.parse(time);
  throw new Error(
    `${flag} must be now, an age such as 90d, a day such as 2026-01-31, or a time with its zone such as 2026-01-31T09:00Z, not ${JSON.stringify(typed)}.`,
  );
}

/** A flag's time for a query. A blank one counts as not given. */
export function isoTime(flag: string, typed: string | undefined): string | undefined {
  const time = readTime(flag, typed?.trim() || undefined)(Date.now());
  return time === undefined ? undefined : new Date(time).toISOString();
}
