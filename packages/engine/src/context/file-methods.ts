import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { ReadableStream } from "node:stream/web";
import {
  type Context,
  durationSchema,
  FatalError,
  type FileContent,
  type FilePart,
  type OpenFile,
} from "@longhaul/agent";
import { FileTooLargeError, type FoundFile, Links, readReference, SHARING_ADVICE, toReference } from "@longhaul/blobs";
import { compact, isRecord, type Part, partSchema } from "@longhaul/protocol";
import { outlastOutage } from "@longhaul/store";
import { z } from "zod";
import { checked, Fault, quote } from "../fault.ts";
import type { Frame } from "../frame.ts";
import type { Replay } from "../replay.ts";
import { gatewayAddress } from "./gateway-address.ts";
import { unnamedStep } from "./step-methods.ts";

const MAX_LINK_MS: number = 30 * 86_400_000;

const label = z.string().min(1).max(255).optional();
const optionsSchema = z.strictObject({ filename: label, mediaType: label }).prefault({});
const fileSchema = z.preprocess((file) => (typeof file === "string" ? { url: file } : file), partSchema);
const rangeSchema = z.strictObject({ start: z.int().min(0).default(0), end: z.int().min(0).optional() }).prefault({});
const linkSchema = z
  .strictObject({ expiresIn: durationSchema.pipe(z.number().max(MAX_LINK_MS, "at most 30 days")).optional() })
  .prefault({});

export function fileMethods(replay: Replay): Pick<Context, "files"> {
  const { head, store } = replay;
  const { blobs } = store;

  async function locate(frame: Frame, { url = "", filename }: Part): Promise<FoundFile> {
    const name = filename === undefined ? "The file" : `The file ${quote(filename)}`;
    // A link is still one where it came inside text. It leads no further than a reference: to the owner's files.
    const file = readReference(url) ?? Links.read(url);
    if (!file) {
      const problem = `${name} is not one that Longhaul stores. Upload it to /files, and send the link that you get.`;
      throw new FatalError(problem, { code: "file_not_stored" });
    }
    const found = await outlastOutage(() => blobs.locate(head, file), frame.lifetime.signal);
    if (found) return found;
    const problem = `${name} is not in this worker's file store, or went with an earlier task. ${SHARING_ADVICE}`;
    throw new FatalError(problem, { code: "file_missing" });
  }

  async function write(frame: Frame, content: FileContent, options: unknown): Promise<FilePart> {
    const { filename, mediaType = typeOf(content) } = checked(optionsSchema, options, "An option of files.write");
    try {
      const file = await blobs.write(head.id, chunksOf(content), frame.lifetime.signal);
      // An attempt that ends its task may have put the file in the last message.
      frame.lifetime.onEnd(() => {
        if (frame.attempt?.succeeded || (replay.outcome && replay.outcome.type !== "hand-over")) return;
        blobs.discard(file).catch(() => {}); // Then it goes with the task.
      });
      return compact({ url: toReference(file), filename, mediaType });
    } catch (error) {
      throw error instanceof FileTooLargeError
        ? new Fault("limit_exceeded", `${frame.place}: ${error.message}`)
        : error;
    }
  }

  return {
    files: {
      open: (given) =>
        replay.guard(async (frame) => {
          const part = checked(fileSchema, given, "The file given to files.open");
          const inline = part.raw === undefined ? part.text : Buffer.from(part.raw, "base64");
          if (inline !== undefined) {
            const bytes = Buffer.from(inline);
            return openFile(bytes.length, (start, end) => Readable.from(bytes.subarray(start, end)));
          }
          const file = await locate(frame, part);
          return openFile(file.size, (start, end) => blobs.read(file, start, end));
        }),

      write: (content, options) =>
        replay.guard((frame) => {
          checkContent(frame, content);
          return unnamedStep(replay, "write file", (inner) => write(inner, content, options));
        }),

      link: (given, options) =>
        unnamedStep(replay, "link file", async (frame) => {
          const part = checked(fileSchema, given, "The file given to files.link");
          const { expiresIn } = checked(linkSchema, options, "An option of files.link");
          const { raw, text, filename, mediaType } = part;
          const inline = raw === undefined ? text : Buffer.from(raw, "base64");
          const file = await (inline === undefined ? locate(frame, part) : blobs.write(head.id, chunksOf(inline)));
          const rootUrl = await gatewayAddress(replay, frame.lifetime.signal, "A link to a file");
          const expiresAt = expiresIn === undefined ? undefined : store.clock.now() + expiresIn;
          return blobs.links.make(rootUrl, { ...file, filename, mediaType }, expiresAt);
        }),
    },
  };
}

function openFile(size: number, read: (start?: number, end?: number) => AsyncIterable<Uint8Array>): OpenFile {
  return {
    size,
    stream(range): ReadableStream<Uint8Array> {
      const { start, end } = checked(rangeSchema, range, "The range of a file");
      return ReadableStream.from(read(start, end));
    },
    bytes: () => buffer(read()),
    text: () => text(read()),
  };
}

function checkContent(frame: Frame, content: unknown): void {
  if (typeof content === "string" || content instanceof Uint8Array || content instanceof Blob) return;
  const misuse = (problem: string): Fault => new Fault("agent_misuse", `${frame.place} gave files.write ${problem}`);
  if (!isRecord(content) || !(Symbol.asyncIterator in content)) {
    throw misuse("something that is not text, bytes, a Blob or a stream.");
  }
  const isUsed = content instanceof Readable && content.readableDidRead;
  if (frame.attempt && !isUsed) return;
  throw misuse("a stream that a retry could not read again. Make the stream and write it inside one ctx.step.");
}

async function* chunksOf(content: FileContent): AsyncGenerator<Uint8Array> {
  const whole = typeof content === "string" || content instanceof Uint8Array;
  for await (const chunk of whole ? [content] : content instanceof Blob ? content.stream() : content) {
    if (typeof chunk === "string") yield Buffer.from(chunk);
    else if (chunk instanceof Uint8Array) yield chunk;
    else throw new Fault("agent_misuse", "The stream given to files.write has a chunk that is neither text nor bytes.");
  }
}

function typeOf(content: FileContent): string {
  if (typeof content === "string") return "text/plain";
  return (content instanceof Blob && content.type) || "application/octet-stream";
}
