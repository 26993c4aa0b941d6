import { buffer } from "node:stream/consumers";
import type { Change } from "@longhaul/lifecycle";
import type { TaskStatus } from "@longhaul/protocol";
import type { Blobs } from "./blobs.ts";
import { MissingFileError } from "./errors.ts";
import { idOf } from "./folders.ts";
import { findInParts, partsIn } from "./parts.ts";
import { type FileRef, readReference, SCHEME, toReference } from "./references.ts";

/** Of all that one reading gives back to an executor as `raw` parts. What is beyond it stays a file. */
const MAX_INLINED_BYTES: number = 256 * 1024 * 1024;

/** A change's entries as Redis is to hold them. */
export interface Packed {
  events: string[];
  history: string[];
  journal: string[];
  /** The latest status among the events. */
  status: TaskStatus | undefined;
}

/**
 * Keeps what is large out of Redis, in two ways that are both part of the stored format. A large `raw` part becomes a
 * file. An entry that is large even then is stored whole, and its list holds only its name, as a JSON string.
 */
export class Packing {
  readonly #blobs: Blobs;

  constructor(blobs: Blobs) {
    this.#blobs = blobs;
  }

  /** All that the entries refer to is in the task's folder when this resolves. For small entries it does no I/O. */
  async pack({ head, before, events, history, journal }: Change): Promise<Packed> {
    const ancestor = before ? undefined : (head.rerunOf ?? head.cleanupOf?.taskId);
    if (ancestor) await this.#blobs.inherit(head.id, ancestor);

    const packed: Packed = { events: [], history: [], journal: [], status: undefined };
    const referring: unknown[] = [];
    const { maxInlineSize } = this.#blobs.settings;
    for (const [list, entries] of [
      [packed.events, events],
      [packed.history, history],
      [packed.journal, journal],
    ] as const) {
      for (let entry of entries) {
        let json = JSON.stringify(entry);
        if (json.includes(SCHEME)) referring.push(entry);
        if (json.length > maxInlineSize) {
          entry = await this.#withoutLargeBytes(head.id, entry);
          json = JSON.stringify(entry);
        }
        list.push(json.length > maxInlineSize ? await this.#storeWhole(head.id, json) : json);
        if ("status" in entry) packed.status = entry.status;
      }
    }
    // A file that is nowhere must not hold up the task: its link will say what is wrong.
    if (referring.length > 0) await this.#blobs.adopt(head, referring);
    return packed;
  }

  /** Whether a list's entry is only the name of one. */
  static isName(stored: string): boolean {
    return stored.startsWith('"');
  }

  /** Whether a list's entry may depend on the file store. */
  static mayNeedFiles(stored: string): boolean {
    return Packing.isName(stored) || stored.includes(SCHEME);
  }

  /** The JSON that a name stands for. */
  async load(taskId: string, name: string): Promise<string> {
    const file = await this.#found({ folder: taskId, id: JSON.parse(name) });
    return (await buffer(this.#blobs.read(file))).toString();
  }

  /** For executors, which get a `raw` part as it was sent, however large. It changes `value`. */
  async restoreBytes<Value>(taskId: string, value: Value): Promise<Value> {
    let room = MAX_INLINED_BYTES;
    for (const { found, part } of findInParts(value, readReference)) {
      if (!part || !found.inline) continue;
      const file = await this.#found({ folder: taskId, id: found.id });
      room -= file.size;
      if (room < 0) break;
      part.raw = (await buffer(this.#blobs.read(file))).toString("base64");
      delete part.url;
    }
    return value;
  }

  async #found(file: FileRef): Promise<FileRef & { size: number }> {
    const found = await this.#blobs.find(file);
    if (found) return found;
    throw new MissingFileError(`A large part or result of task ${file.folder}`);
  }

  async #withoutLargeBytes<Entry>(taskId: string, entry: Entry): Promise<Entry> {
    const copy = structuredClone(entry);
    for (const part of partsIn(copy)) {
      if (typeof part.raw !== "string" || Buffer.byteLength(part.raw, "base64") <= this.#blobs.settings.maxInlineSize)
        continue;
      const bytes = Buffer.from(part.raw, "base64");
      const file = { folder: taskId, id: idOf(taskId, bytes), inline: true };
      await this.#keep(file, bytes);
      part.url = toReference(file);
      delete part.raw;
    }
    return copy;
  }

  /** The name is no file's id, so no link can lead to it. */
  async #storeWhole(taskId: string, json: string): Promise<string> {
    const bytes = Buffer.from(json);
    const id = `${idOf(bytes)}.json`;
    await this.#keep({ folder: taskId, id }, bytes);
    return JSON.stringify(id);
  }

  /** A commit that meets a conflict is packed again. */
  async #keep(file: FileRef, bytes: Uint8Array): Promise<void> {
    if (!(await this.#blobs.find(file))) await this.#blobs.put(file, [bytes]);
  }
}
