import type { FoundFile } from "@longhaul/blobs";
import { reach } from "../connection.ts";
import type { StoreParts } from "../parts.ts";
import { scanSortedSet } from "../scans.ts";
import type { SizedLine } from "./read-export.ts";
import type { FileLine, Line } from "./records.ts";

const PIECE_BYTES: number = 1024 * 1024;

/**
 * Each folder of the file store, after its files. `referring` has the tasks whose entries refer to a file, by which it
 * shows when this process has another file store than the servers.
 */
export async function* exportFiles(
  parts: StoreParts,
  withBytes: boolean,
  referring: Set<string>,
): AsyncGenerator<Line> {
  const { redis, keys, store } = parts;
  const seen = new Set<string>();
  for await (const page of scanSortedSet(redis, keys.files("folders"))) {
    for (const [folder, reviewAt] of page.filter(([name]) => !seen.has(name) && seen.add(name))) {
      const files = withBytes ? await store.blobs.filesIn(folder) : [];
      if (withBytes && files.length === 0 && referring.has(folder) && (await store.tasks.read(folder))) {
        throw new Error(
          `The files of task ${folder} are not in the file store. Set LONGHAUL_FILE_STORE as the servers have it, or pass --no-files.`,
        );
      }
      for (const file of files) yield* piecesOf(parts, file);
      yield { type: "folder", folder, reviewAt: Number(reviewAt) };
    }
  }
  const secret = await reach(redis.get(keys.files("secret")));
  if (secret) yield { type: "link-secret", secret };
}

async function* piecesOf({ store }: StoreParts, file: FoundFile): AsyncGenerator<FileLine> {
  const { folder, id, size } = file;
  let from = 0;
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  const piece = (): FileLine => ({
    type: "file",
    folder,
    id,
    size,
    from,
    bytes: Buffer.concat(held).toString("base64"),
  });
  for await (const chunk of store.blobs.read(file)) {
    if (heldBytes >= PIECE_BYTES) {
      yield piece();
      [from, held, heldBytes] = [from + heldBytes, [], 0];
    }
    held.push(chunk);
    heldBytes += chunk.length;
  }
  yield piece();
}

/** Takes the file's other pieces from `lines`, whose reader sees that they follow. False if the file is there already. */
export async function importFile(
  { store }: StoreParts,
  first: FileLine,
  lines: AsyncIterator<SizedLine>,
): Promise<boolean> {
  async function* pieces(): AsyncGenerator<Uint8Array> {
    for (let line: Line = first; line.type === "file"; line = (await lines.next()).value.line) {
      const bytes = Buffer.from(line.bytes, "base64");
      yield bytes;
      if (line.from + bytes.length === line.size) return;
    }
  }
  const file = { folder: first.folder, id: first.id };
  const isNew = (await store.blobs.find(file)) === undefined;
  if (isNew) await store.blobs.put(file, pieces());
  else for await (const _piece of pieces());
  return isNew;
}
