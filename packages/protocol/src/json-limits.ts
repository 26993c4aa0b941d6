/** The most objects and arrays inside each other, counted from the top of a request. */
export const MAX_BODY_DEPTH = 64;

/** The most strings, objects and arrays in a request. Each takes many times the memory and time of its few bytes. */
export const MAX_JSON_ITEMS = 1_000_000;

/** The most fields in a request. The rows of a table count once, since V8 keeps their names once. */
export const MAX_JSON_FIELDS = 200_000;

/** V8 keeps an object with more fields than this as a hash table, so each of its fields counts as an item. */
const MOST_COMPACT_FIELDS = 127;
/** A field whose name is a number can make V8 allocate as much as this many items take. */
const NUMBERED_FIELD_ITEMS = 3;

const QUOTE = 0x22;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** Random, so that nobody can make different names pass for the same. */
const SEED: number = Math.floor(Math.random() * 2 ** 30);

/** Holds the JSON texts of one request to the limits on their shape. It reads the text, so a costly value is never built. */
export class JsonLimits {
  readonly #maxDepth: number;
  /** For each object so far, a hash of the names of its fields. */
  readonly #layouts: Set<number> = new Set();
  #items = 0;
  #fields = 0;

  constructor(maxDepth: number = MAX_BODY_DEPTH) {
    this.#maxDepth = maxDepth;
  }

  /** Adds a text to the counts. If that passes a limit, gives a phrase such as "is nested deeper than…". */
  problemOf(json: string): string | undefined {
    const outer: number[] = [];
    let [layout, fields, stringStart, stringEnd] = [SEED, 0, 0, 0];
    for (let at = 0; at < json.length; at++) {
      const code = json.charCodeAt(at);
      if (code === QUOTE) {
        stringStart = at;
        stringEnd = at = endOfString(json, at);
        this.#items++;
      } else if (code === COLON && stringEnd > stringStart) {
        layout = hashOf(json, stringStart, stringEnd, layout);
        fields++;
        // The string was a name, and no item.
        this.#items += mayBeNumber(json.charCodeAt(stringStart + 1)) ? NUMBERED_FIELD_ITEMS - 1 : -1;
        stringEnd = stringStart;
      } else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
        if (outer.push(layout, fields) > 2 * this.#maxDepth) {
          return `is nested deeper than the limit of ${this.#maxDepth} levels`;
        }
        layout = SEED;
        fields = 0;
        this.#items++;
      } else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) {
        if (fields > 0) this.#countFields(layout, fields);
        if (this.#fields > MAX_JSON_FIELDS) break;
        fields = outer.pop() ?? 0;
        layout = outer.pop() ?? SEED;
      }
    }
    if (this.#fields + fields > MAX_JSON_FIELDS) {
      return "has more fields than the limit of 200,000, in which objects with the same names count once";
    }
    return this.#items > MAX_JSON_ITEMS
      ? "has more strings, objects and arrays than the limit of 1,000,000"
      : undefined;
  }

  #countFields(layout: number, fields: number): void {
    if (fields > MOST_COMPACT_FIELDS) this.#items += fields;
    if (this.#layouts.has(layout)) return;
    this.#layouts.add(layout);
    this.#fields += fields;
  }
}

function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at !== -1; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}

/** An escape can spell a digit. */
function mayBeNumber(firstCode: number): boolean {
  return (firstCode >= 0x30 && firstCode <= 0x39) || firstCode === BACKSLASH;
}

function hashOf(text: string, from: number, before: number, start: number): number {
  let hash = start;
  for (let at = from; at < before; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return hash;
}
