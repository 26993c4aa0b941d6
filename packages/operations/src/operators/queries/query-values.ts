// The values of operators' filters, as people type them into a query string.
import { STATES } from "@longhaul/task";
import { z } from "zod";

/** One of a few lower-case words, in any case. */
export function keyword<const Words extends readonly string[]>(words: Words): z.ZodType<Words[number]> {
  return z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(words));
}

/** Takes A2A's names too, such as `TASK_STATE_INPUT_REQUIRED`, and the `CANCELLED` of 0.3. */
function stateName(typed: string): string {
  const name = typed
    .trim()
    .toLowerCase()
    .replace(/[_ ]/g, "-")
    .replace(/^task-state-/, "");
  return name === "cancelled" ? "canceled" : name;
}

/** States with commas between them, in one parameter or in several. */
export const stateListSchema = z
  .preprocess((value) => (Array.isArray(value) ? value.join() : value), z.string())
  .transform((list) => [...new Set(list.split(",").map(stateName).filter(Boolean))])
  .pipe(z.array(z.enum(STATES)).min(1, "expected a state"));

/** In a query string, the `+` of a zone arrives as a space. */
function normalizeTime(typed: string): string {
  return typed
    .trim()
    .toUpperCase()
    .replace(/^([\d-]{10}) /, "$1T")
    .replace(/ (?=\d\d:\d\d$)/, "+");
}

/** A date, or a time with its zone. Gives milliseconds since 1970. */
export const momentSchema = z
  .preprocess(
    (value) => (typeof value === "string" ? normalizeTime(value) : value),
    z.union(
      [z.iso.datetime({ offset: true }), z.iso.datetime({ offset: true, precision: -1 }), z.iso.date()],
      "expected a time such as 2030-01-31T09:00:00Z, or a date",
    ),
  )
  .transform(Date.parse);
