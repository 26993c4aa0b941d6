import { A2AError, MAX_PARTS, type Message } from "@longhaul/protocol";
import {
  findInParts,
  type Link,
  Links,
  MissingFileError,
  type RequestIdentity,
  readReference,
  replaceInParts,
  type Store,
  toReference,
} from "@longhaul/store";
import type { RequestContext } from "../request-context.ts";

/**
 * The message with a reference in place of each of this installation's links, which expire. Each has to lead to a file
 * of the caller's own. The commit then gives the task its copy.
 */
export async function withReferences(
  store: Store,
  context: RequestContext,
  taskId: string,
  { message, identity }: { message: Message; identity: RequestIdentity | undefined },
): Promise<Message> {
  if (!context.fromTask && findInParts(message, readReference).length > 0) {
    throw new A2AError("INVALID_PARAMS", "A longhaul-file: URL works only inside an agent. Send the file's link.");
  }
  const links = findInParts(message, Links.read).length;
  if (links === 0) return message;
  if (links > MAX_PARTS) {
    throw new A2AError("INVALID_PARAMS", "The message has more links to files than the limit of 10,000.");
  }

  const isOurs = await store.files.links.verifier();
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
  if (identity && (await store.tasks.receipt(taskId, identity.key))) return stored;
  await store.files.resolve({ id: taskId, owner: context.caller }, stored).catch((error: unknown) => {
    if (!(error instanceof MissingFileError)) throw error;
    throw new A2AError(
      "INVALID_PARAMS",
      "The message links to a file that has expired, was removed with its task, or is not yours. Upload it again.",
    );
  });
  return stored;
}
