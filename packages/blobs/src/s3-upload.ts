import type { CompletedPart, S3 } from "@aws-sdk/client-s3";

/** The least that S3 takes. Two parts in flight keep the line busy, and memory low. */
const PART_BYTES: number = 5 * 1024 * 1024;
const PARTS_AT_ONCE = 2;
/** A file that fits in this never takes a whole part's buffer. */
const SMALL_FILE_BYTES: number = 128 * 1024;

/**
 * Stores a stream of unknown length. The SDK's own `Upload` makes a new buffer for each part, and those live long enough
 * to need a full collection, so that some 60 MB of them pile up.
 */
export async function upload(
  client: S3,
  object: { Bucket: string; Key: string },
  chunks: AsyncIterable<Uint8Array>,
): Promise<void> {
  let UploadId: string | undefined;
  const sent: Promise<CompletedPart>[] = [];
  const send = async (Body: Buffer, PartNumber: number): Promise<CompletedPart> => {
    const { ETag } = await client.uploadPart({ ...object, UploadId, PartNumber, Body });
    return { ETag, PartNumber };
  };
  try {
    for await (const Body of inParts(chunks, PARTS_AT_ONCE + 1)) {
      if (sent.length === 0) {
        if (Body.length < PART_BYTES) return void (await client.putObject({ ...object, Body }));
        ({ UploadId } = await client.createMultipartUpload(object));
      }
      if (Body.length === 0) break;
      // This also frees the buffer that is filled next.
      await sent.at(-PARTS_AT_ONCE);
      const sending = send(Body, sent.length + 1);
      sending.catch(() => {}); // It is awaited later.
      sent.push(sending);
    }
    await client.completeMultipartUpload({ ...object, UploadId, MultipartUpload: { Parts: await Promise.all(sent) } });
  } catch (error) {
    await Promise.allSettled(sent);
    // If this fails too, the parts go with their folder.
    if (UploadId) await client.abortMultipartUpload({ ...object, UploadId }).catch(() => {});
    throw error;
  }
}

/** Full parts and then a shorter one, which may be empty. They take turns in `count` buffers. */
async function* inParts(chunks: AsyncIterable<Uint8Array>, count: number): AsyncGenerator<Buffer> {
  const used: Buffer[] = [];
  let part: Buffer = Buffer.allocUnsafe(SMALL_FILE_BYTES);
  let filled = 0;
  for await (let chunk of chunks) {
    while (chunk.length > 0) {
      const length = Math.min(chunk.length, PART_BYTES - filled);
      if (filled + length > part.length) {
        const small = part;
        part = Buffer.allocUnsafe(PART_BYTES);
        small.copy(part, 0, 0, filled);
      }
      part.set(chunk.subarray(0, length), filled);
      chunk = chunk.subarray(length);
      filled += length;
      if (filled < PART_BYTES) continue;
      yield part;
      used.push(part);
      part = (used.length === count && used.shift()) || Buffer.allocUnsafe(PART_BYTES);
      filled = 0;
    }
  }
  yield part.subarray(0, filled);
}
