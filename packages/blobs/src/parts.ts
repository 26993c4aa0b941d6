import { isRecord } from "@longhaul/protocol";

type Fields = Record<string, unknown>;

/** What users fill freely, where a field named `parts` means nothing. */
const FREE_FORM = new Set(["metadata", "data", "schema", "body"]);

/** Every part in a task, an event, a message or a journal entry, or in a list of them. */
export function partsIn(value: unknown, found: Fields[] = []): Fields[] {
  if (Array.isArray(value)) for (const item of value) partsIn(item, found);
  else if (isRecord(value)) {
    for (const key in value) {
      const field = value[key];
      if ((key === "parts" || key === "prompt") && Array.isArray(field)) {
        for (const part of field) if (isRecord(part)) found.push(part);
      } else if (!FREE_FORM.has(key)) partsIn(field, found);
    }
  }
  return found;
}

/** A place that names a file: a part's `url`, or a string anywhere in its `data`. */
export interface Mention<Found> {
  found: Found;
  /** The object or array that the string is in. */
  holder: object;
  key: string;
  /** Set if the string is the part's own `url`. */
  part: Fields | undefined;
}

/** The places in `value` whose string means something to `read`. */
export function findInParts<Found>(value: unknown, read: (text: string) => Found | undefined): Mention<Found>[] {
  const mentions: Mention<Found>[] = [];
  const look = (holder: object, key: string, part?: Fields): void => {
    const field: unknown = Reflect.get(holder, key);
    const found = typeof field === "string" ? read(field) : undefined;
    if (found !== undefined) mentions.push({ found, holder, key, part });
    else if (typeof field === "object" && field !== null) for (const inner of Object.keys(field)) look(field, inner);
  };
  for (const part of partsIn(value)) {
    look(part, "url", part);
    look(part, "data");
  }
  return mentions;
}

/** Gives `value` itself if it has no such place, and otherwise a copy. Where `replace` gives nothing, the string stays. */
export function replaceInParts<Value, Found>(
  value: Value,
  read: (text: string) => Found | undefined,
  replace: (mention: Mention<Found>) => string | undefined,
): Value {
  if (findInParts(value, read).length === 0) return value;
  const copy = structuredClone(value);
  for (const mention of findInParts(copy, read)) {
    const text = replace(mention);
    if (text !== undefined) Reflect.set(mention.holder, mention.key, text);
  }
  return copy;
}
