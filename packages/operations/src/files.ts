import type { Identity } from "@longhaul/auth";
import {
  type FileLabel,
  type FileRef,
  type FoundFile,
  isUpload,
  isUploadOf,
  type Link,
  SHARING_ADVICE,
} from "@longhaul/blobs";
import { isVisibleTo } from "@longhaul/lifecycle";
import { A2AError } from "@longhaul/protocol";
import { z } from "zod";
import type { Gate } from "./gate.ts";
import { requireScopes } from "./permissions.ts";
import type { Runtime } from "./runtime.ts";

export const uploadSchema = z.object({
  url: z.string().describe("Send it as a part's `url`."),
  filename: z.string().optional(),
  mediaType: z.string(),
  size: z.int(),
  expiresAt: z.iso.datetime().describe("When the upload is removed. A task that it was sent to keeps its own copy."),
});
export type Upload = z.output<typeof uploadSchema>;

export interface UploadRequest extends FileLabel {
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** The size, if the caller has announced it. */
  size?: number;
}

export interface Download {
  size: number;
  read(start: number, end: number): AsyncIterable<Uint8Array>;
}

/** Uploads and downloads. */
export class Files {
  readonly #runtime: Runtime;
  readonly #gate: Gate;

  constructor(runtime: Runtime, gate: Gate) {
    this.#runtime = runtime;
    this.#gate = gate;
  }

  upload({ caller, rootUrl }: { caller: Identity; rootUrl: string }, request: UploadRequest): Promise<Upload> {
    const { blobs } = this.#runtime.store;
    const { filename, mediaType = "application/octet-stream" } = request;
    return this.#gate.pass({ operation: "uploadFile", caller }, async () => {
      const { expiresAt, ...file } = await blobs.upload(caller, request.chunks, request.size);
      const url = await blobs.links.make(rootUrl, { ...file, filename, mediaType }, expiresAt);
      return { url, filename, mediaType, size: file.size, expiresAt: new Date(expiresAt).toISOString() };
    });
  }

  /** The link is all the permission that its holder needs. `address` is the holder's, for the audit trail. */
  downloadByLink(link: Link, address?: string): Promise<Download> {
    const { blobs, clock } = this.#runtime.store;
    const caller = { method: "link", address } as const;
    return this.#gate.passByUrl({ operation: "downloadFile", caller, taskId: taskOf(link) }, async () => {
      if (!(await blobs.links.verifier())(link)) {
        throw new A2AError("PERMISSION_DENIED", "This link's signature is wrong. Use the URL whole and unchanged.");
      }
      if (link.expires * 1000 < clock.now()) {
        const advice = isUpload(link.folder) ? "Upload the file again." : "Read the task again for a new one.";
        throw new A2AError("PERMISSION_DENIED", `This link has expired. ${advice}`);
      }
      return this.#download(await blobs.find(link), link);
    });
  }

  /** For the file's owner. To anyone else it does not exist. */
  download(caller: Identity, file: FileRef): Promise<Download> {
    const { blobs, tasks, registry } = this.#runtime.store;
    return this.#gate.pass({ operation: "downloadFile", caller, taskId: taskOf(file) }, async () => {
      const head = (await tasks.read(file.folder))?.head;
      if (!(head ? isVisibleTo(head, caller) && !head.cleanupOf : isUploadOf(file.folder, caller))) throw noSuchFile();
      if (head) requireScopes(caller, (await registry.find(head.agent))?.scopes, `The agent ${head.agent}`);
      return this.#download(await blobs.find(file), file);
    });
  }

  async #download(found: FoundFile | undefined, { folder }: FileRef): Promise<Download> {
    const { blobs, tasks } = this.#runtime.store;
    if (found) return { size: found.size, read: (start, end) => blobs.read(found, start, end) };
    if (!(await tasks.read(folder))) throw noSuchFile();
    throw new A2AError("TASK_NOT_FOUND", `Task ${folder} has no such file in this server's store. ${SHARING_ADVICE}`);
  }
}

function taskOf({ folder }: FileRef): string | undefined {
  return isUpload(folder) ? undefined : folder;
}

export function noSuchFile(): A2AError {
  return new A2AError(
    "TASK_NOT_FOUND",
    "There is no such file. An upload expires, and a task's files go with the task.",
  );
}
