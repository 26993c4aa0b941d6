export { Blobs, type FileSettings, type FoundFile } from "./blobs.ts";
export { FileTooLargeError, MissingFileError, SHARING_ADVICE } from "./errors.ts";
export { isFolder, isStoredName, isUpload, isUploadOf } from "./folders.ts";
export type { Ledger } from "./ledger.ts";
export { type FileLabel, type Link, Links, withStableFileNames } from "./links.ts";
export { type Packed, Packing } from "./packing.ts";
export { findInParts, replaceInParts } from "./parts.ts";
export { type FileRef, heldBy, parsePlace, readReference, toReference } from "./references.ts";
