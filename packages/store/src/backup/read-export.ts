import type { z } from "zod";
import { LISTS, type ListName } from "../archive/stored-task.ts";
import type { ValueCodec } from "../codec/value-codec.ts";
import {
  EXPORT_FORMAT,
  EXPORT_VERSION,
  type FileLine,
  type Header,
  headerSchema,
  type Line,
  lineSchema,
} from "./records.ts";

/** A task's line holds its head and the end of four lists, each of which can be one entry of the largest size. */
const MAX_LINE_CHARACTERS: number = 256 * 1024 * 1024;
const NOT_AN_EXPORT =
  "It is not an export of Longhaul: its first line is not the header that `longhaul export` writes.";
const CUT_OFF = "It is cut off: its closing line is missing. Copy or export it again.";

/** The file is at fault, as opposed to Redis. */
export class ExportFileError extends Error {}

export interface SizedLine {
  line: Line;
  characters: number;
}

/** Reads the header at once. `lines` throws an {@link ExportFileError} at the first fault, and ends only if there is none. */
export async function readExport(
  bytes: AsyncIterable<Uint8Array>,
  codec: ValueCodec,
): Promise<{ header: Header; lines: AsyncGenerator<SizedLine> }> {
  const texts = splitLines(bytes);
  try {
    const { value: first } = await texts.next();
    if (!first) throw new ExportFileError("It is empty.");
    return { header: readHeader(first), lines: readLines(texts, codec) };
  } catch (error) {
    await texts.return();
    throw error;
  }
}

interface Text {
  text: string;
  number: number;
  /** No line break follows. */
  isLast: boolean;
}

/** Leaves blank lines out. Node's readline will not do: it has no limit, and breaks lines at U+2028 in users' text. */
async function* splitLines(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Text, void> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  let number = 1;
  for await (const chunk of bytes) {
    for (const [index, piece] of decode(decoder, chunk).split("\n").entries()) {
      if (index > 0) {
        if (text.trim()) yield { text, number, isLast: false };
        text = "";
        number++;
      }
      text += piece;
    }
    if (text.length > MAX_LINE_CHARACTERS) throw new ExportFileError(`Line ${number} is past the limit of 256 MiB.`);
  }
  if (text.trim()) yield { text, number, isLast: true };
}

function decode(decoder: InstanceType<typeof TextDecoder>, chunk: Uint8Array): string {
  try {
    return decoder.decode(chunk, { stream: true });
  } catch {
    throw new ExportFileError(
      "It is not UTF-8 text. Unpack it if it is compressed. If an editor or a shell has saved it in another encoding, export it again.",
    );
  }
}

function unlessDamaged(parse: () => unknown): unknown {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The parser's message would quote the line, which can hold a secret.
    return undefined;
  }
}

function readHeader(first: Text): Header {
  const value = unlessDamaged(() => JSON.parse(first.text));
  if (typeof value !== "object" || value === null || !("format" in value) || value.format !== EXPORT_FORMAT) {
    const isCutOff = first.isLast && first.text.startsWith(`{"format":"${EXPORT_FORMAT}"`) && value === undefined;
    throw new ExportFileError(isCutOff ? CUT_OFF : NOT_AN_EXPORT);
  }
  if ("version" in value && typeof value.version === "number" && value.version > EXPORT_VERSION) {
    throw new ExportFileError(
      `It has format ${value.version}, and this Longhaul reads format ${EXPORT_VERSION}. Upgrade Longhaul.`,
    );
  }
  return checked(headerSchema, value, first.number);
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, number: number): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path = [], message } = result.error.issues[0] ?? {};
  throw new ExportFileError(`Line ${number} is damaged: ${path.length > 0 ? `${path.join(".")}: ` : ""}${message}.`);
}

async function* readLines(texts: AsyncIterable<Text>, codec: ValueCodec): AsyncGenerator<SizedLine> {
  const pages = new Pages();
  const pieces = new Pieces();
  let seen = 0;
  let ended = false;
  for await (const { text, number, isLast } of texts) {
    if (ended) throw new ExportFileError(`Line ${number} comes after the closing line. Import one export at a time.`);
    const value = unlessDamaged(() => codec.decode(text));
    if (value === undefined) throw new ExportFileError(isLast ? CUT_OFF : `Line ${number} is damaged: it is not JSON.`);
    const line = checked(lineSchema, value, number);
    if (!pages.follows(line) || !pieces.follows(line))
      throw new ExportFileError(`Line ${number} is out of order, or one before it is missing.`);
    if (line.type !== "end") {
      seen++;
      yield { line, characters: text.length };
    } else if (line.lines === seen) ended = true;
    else throw new ExportFileError(`It has ${seen} lines of data, and was written with ${line.lines}.`);
  }
  if (!ended) throw new ExportFileError(CUT_OFF);
}

/** Checks that the pieces of a file join up, and come to its size. */
class Pieces {
  #next: Omit<FileLine, "bytes"> | undefined;

  follows(line: Line): boolean {
    if (line.type !== "file") return this.#next === undefined;
    const { folder, id, size, from } = this.#next ?? { ...line, from: 0 };
    const end = from + Buffer.byteLength(line.bytes, "base64");
    this.#next = end < size ? { ...line, from: end } : undefined;
    return line.folder === folder && line.id === id && line.size === size && line.from === from && end <= size;
  }
}

/** Checks that the pages of a task's lists join up, and lead to that task's line. */
class Pages {
  readonly #lengths: Map<ListName, number> = new Map();
  #taskId: string | undefined;

  follows(line: Line): boolean {
    if (line.type !== "entries" && line.type !== "task") return this.#taskId === undefined;
    const taskId = line.type === "task" ? line.head.id : line.taskId;
    if ((this.#taskId ?? taskId) !== taskId) return false;
    const joins = (list: ListName, from: number): boolean => (this.#lengths.get(list) ?? 0) === from;

    if (line.type === "entries") {
      if (!joins(line.list, line.from)) return false;
      this.#taskId = taskId;
      this.#lengths.set(line.list, line.from + line.entries.length);
      return true;
    }
    const isWhole = LISTS.every((list) => joins(list, line.lists[list].from));
    this.#taskId = undefined;
    this.#lengths.clear();
    return isWhole;
  }
}
