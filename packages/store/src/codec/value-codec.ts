import { deflateRawSync, inflateRawSync } from "node:zlib";
import { KEY_ID_LENGTH, Keyring } from "./keyring.ts";

// These prefixes are part of the stored format.

/** Encrypted text is this, the key's id, a colon, and the sealed text in base64. No JSON text starts so. */
const ENCRYPTED = "~1:";
export const TEXT_START: number = ENCRYPTED.length + KEY_ID_LENGTH + 1;

/** The first byte of packed text. After `SEALED` come the key's id and the sealed, deflated text. */
const DEFLATED = 1;
const SEALED = 2;
const PACKED_START: number = 1 + KEY_ID_LENGTH;

/** zlib's usual tables take longer to set up than such a text takes to deflate. */
const SHORT_TEXT = 3800;
const FOR_SHORT_TEXT = { windowBits: 12, memLevel: 4, chunkSize: 2048 };

/**
 * Turns a payload into the text that is stored, and back. Other code treats that text as opaque: it does not parse it,
 * search it, or expect two encodings of one value to be equal. With no keys, it is the plain JSON, as in format 1.
 * Decoding throws an `UnreadableError` if this process lacks the key.
 */
export class ValueCodec {
  readonly keyring: Keyring;

  constructor(keyring: Keyring = new Keyring()) {
    this.keyring = keyring;
  }

  /** If true, nothing may store content except through this codec. */
  get isEncrypting(): boolean {
    return this.keyring.currentId !== undefined;
  }

  /** The result has no line break, since notifications and exports hold one payload on each line. */
  encode(value: unknown): string {
    return this.encodeText(JSON.stringify(value));
  }

  decode<Value>(stored: string): Value {
    return JSON.parse(this.decodeText(stored));
  }

  /** For a payload that is JSON text already, such as a conversation's value. Every other payload passes through here too. */
  encodeText(text: string): string {
    const keyId = this.keyring.idForWriting();
    if (keyId === undefined) return text;
    return `${ENCRYPTED}${keyId}:${this.keyring.seal(keyId, Buffer.from(text)).toString("base64")}`;
  }

  decodeText(stored: string): string {
    const keyId = this.keyIdOf(stored);
    if (keyId === undefined) return stored;
    return this.keyring.open(keyId, Buffer.from(stored.slice(TEXT_START), "base64")).toString();
  }

  /** Compresses text that is kept for long: the archive's records and segments, and compacted logs. */
  pack(text: string): Buffer {
    const keyId = this.keyring.idForWriting();
    const deflated = deflateRawSync(text, text.length < SHORT_TEXT ? FOR_SHORT_TEXT : undefined);
    if (keyId === undefined) return Buffer.concat([Buffer.of(DEFLATED), deflated]);
    return Buffer.concat([Buffer.of(SEALED), Buffer.from(keyId), this.keyring.seal(keyId, deflated)]);
  }

  unpack(packed: Buffer): string {
    const keyId = this.keyIdOf(packed);
    if (keyId !== undefined) return inflateRawSync(this.keyring.open(keyId, packed.subarray(PACKED_START))).toString();
    if (packed[0] !== DEFLATED) throw new Error("A later release of Longhaul has stored this task. Upgrade Longhaul.");
    return inflateRawSync(packed.subarray(1)).toString();
  }

  /** The same payload under the first key. */
  recodeText(stored: string): string {
    return this.encodeText(this.decodeText(stored));
  }

  repack(packed: Buffer): Buffer {
    return this.pack(this.unpack(packed));
  }

  /**
   * For a digest of content that is stored in the clear. With keys, it gives one that confirms no guess at the content,
   * and that changes with the first key.
   */
  blind(digest: string): string {
    const keyId = this.keyring.currentId;
    return keyId === undefined ? digest : this.keyring.digest(keyId, digest).toString("base64url", 0, 16);
  }

  /** The key that encoded or packed text needs. Undefined if it is not encrypted. */
  keyIdOf(stored: string | Buffer): string | undefined {
    if (typeof stored !== "string")
      return stored[0] === SEALED ? stored.toString("latin1", 1, PACKED_START) : undefined;
    return stored.startsWith(ENCRYPTED) ? stored.slice(ENCRYPTED.length, TEXT_START - 1) : undefined;
  }
}
