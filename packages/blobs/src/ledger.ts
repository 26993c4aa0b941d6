import type { Owner } from "@longhaul/lifecycle";

/** What all processes must agree on. Redis keeps it. */
export interface Ledger {
  now(): number;
  /** The key that signs links. The first process that needs one makes it. */
  secret(): Promise<string>;
  /** Where callers reach the gateway, if one has said so. */
  address(): Promise<string | undefined>;
  /** Undefined if there is no such task. */
  ownerOf(taskId: string): Promise<Owner | undefined>;
  /** Notes that a folder exists, and when to see whether it is still wanted. */
  review(folder: string, at: number): Promise<void>;
  knows(folder: string): Promise<boolean>;
  /** Some of the folders whose review is due. */
  due(): Promise<string[]>;
  forget(folder: string): Promise<void>;
  /** Adds to what a caller has uploaded in the day that began with its first upload, and gives the total. */
  countUpload(owner: Owner, bytes: number): Promise<{ bytes: number; resetsInMs: number }>;
  forgetUploads(owner: Owner): Promise<void>;
}
