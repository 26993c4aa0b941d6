import { A2AError } from "@longhaul/protocol";
import {
  type FileLabel,
  type FileRef,
  isUpload,
  isUploadOf,
  type Link,
  SHARING_ADVICE,
  type Store,
} from "@longhaul/store";
import { z } from "zod";
import type { Identity } from "../auth/identity.ts";
import { requireScopes } from "../auth/permissions.ts";
import { mayUseTask } from "../auth/token-limits.ts";
import { isoTime } from "../iso-time.ts";
import type { Operation } from "../operation.ts";
import type { UrlHolder } from "../request-context.ts";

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

export interface Download extends FileLabel {
  id: string;
  size: number;
  read(start: number, end: number): AsyncIterable<Uint8Array>;
}

const uploadFile: Operation<{ caller: Identity; rootUrl: string }, UploadRequest, Upload> = {
  summary: "Upload a file",
  permission: { role: "caller" },
  async handle({ store: { files } }, { caller, rootUrl }, request): Promise<Upload> {
    const { filename, mediaType = "application/octet-stream" } = request;
    const { expiresAt, ...file } = await files.upload(caller, request.chunks, request.size);
    const url = await files.links.make(rootUrl, { ...file, filename, mediaType }, expiresAt);
    return { url, filename, mediaType, size: file.size, expiresAt: isoTime(expiresAt) };
  },
};

/** To anyone but its owner, the file does not exist. */
const downloadFile: Operation<{ caller: Identity }, FileRef & FileLabel, Download> = {
  summary: "Download a file",
  permission: { role: "caller" },
  target: (file) => ({ taskId: taskOf(file) }),
  async handle({ store }, { caller }, file): Promise<Download> {
    const head = (await store.tasks.get(file.folder))?.head;
    if (!(head ? mayUseTask(caller, head) : isUploadOf(file.folder, caller))) throw noSuchFile();
    if (head) requireScopes(caller, (await store.registry.find(head.agent))?.scopes, `The agent ${head.agent}`);
    return open(store, file);
  },
};

const downloadByLink: Operation<{ caller: UrlHolder }, Link, Download> = {
  summary: "Download the file that a signed link leads to",
  permission: "url",
  target: (link) => ({ operation: "downloadFile", taskId: taskOf(link) }),
  async handle({ store }, _context, link): Promise<Download> {
    if (!(await store.files.links.verifier())(link)) {
      throw new A2AError("PERMISSION_DENIED", "This link's signature is wrong. Use the URL whole and unchanged.");
    }
    if (link.expires * 1000 < store.clock.now()) {
      const advice = isUpload(link.folder) ? "Upload the file again." : "Read the task again for a new one.";
      throw new A2AError("PERMISSION_DENIED", `This link has expired. ${advice}`);
    }
    return open(store, link);
  },
};

export const FILE_OPERATIONS = { uploadFile, downloadFile, downloadByLink };

async function open({ files, tasks }: Store, file: FileRef & FileLabel): Promise<Download> {
  const { folder, id, filename, mediaType } = file;
  const found = await files.find(file);
  if (found) return { id, filename, mediaType, size: found.size, read: (start, end) => files.read(found, start, end) };
  if (!(await tasks.get(folder))) throw noSuchFile();
  throw new A2AError("TASK_NOT_FOUND", `Task ${folder} has no such file in this server's store. ${SHARING_ADVICE}`);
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
