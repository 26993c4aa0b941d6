import {
  findInParts,
  type Link,
  Links,
  MissingFileError,
  readReference,
  replaceInParts,
  toReference,
} from "@longhaul/blobs";
import { A2AError, type Message } from "@longhaul/protocol";
import type { RequestIdentity, Store } from "@longhaul/store";
import type { Call } from "./call.ts";

/**
 * The message with a reference in place of each of this installation's links, which expire. Each has to lead to a file
 * of the caller's own. The commit then gives the task its copy.
 */
export async function withReferences(
  store: Store,
  call: Call,
  taskId: string,
  { message, identity }: { message: Message; identity: RequestIdentity | undefined },
): Promise<Message> {
  if (!call.fromTask && findInParts(message, readReference).length > 0) {
    throw new A2AError("INVALID_PARAMS", "A longhaul-file: URL works only inside an agent. Send the file's link.");
  }
  if (findInParts(message, Links.read).length === 0) return message;

  const isOurs = await store.blobs.links.verifier();
  const ours = (text: string): Link | undefined => {
    const link = Links.read(text);
    return link && isOurs(link) ? link : undefined;
  };
  const stored = replaceInParts(message, ours, ({ found, part }) => {
    if (part) part.filename ??= found.filename;
    if (part) part.mediaType ??= found.mediaType;
    return toReference(found);
  });
  // The commit will know a retry and store nothing, also if the upload has expired since.
  if (identity && (await store.receipt(taskId, identity.key))) return stored;
  await store.blobs.resolve({ id: taskId, owner: call.caller }, stored).catch((error: unknown) => {
    if (!(error instanceof MissingFileError)) throw error;
    throw new A2AError(
      "INVALID_PARAMS",
      "The message links to a file that has expired, was removed with its task, or is not yours. Upload it again.",
    );
  });
  return stored;
}
