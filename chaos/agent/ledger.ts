import { randomBytes } from "node:crypto";
import { appendFileSync, closeSync, openSync, readSync } from "node:fs";
import { now } from "../time.ts";
import type { Point } from "./signals.ts";
import type { Way } from "./triggers.ts";

/** What the agent's own code did and was given. An execution is one call of a step's function. */
export type Deed =
  | { did: "start"; taskId: string }
  | { did: "begin"; step: number; execution: string; key: string }
  | { did: "finish"; step: number; execution: string }
  /** The executor has been handed this execution's result, so the step is recorded as finished. */
  | { did: "get"; step: number; execution: string }
  /** The executor has asked for an approval with this prompt, and has been handed a decision with this note. */
  | { did: "approved"; prompt: string; note: string }
  /** The run's signal has aborted. */
  | { did: "stop" };

export type RunEntry = Deed & { label: string; run: string };
/** The tasks of which a worker still has something in memory after a collection, and its new, lasting timers. */
export type Census = { did: "census"; holds: string[]; timers: number };
/** A process has moved a task out of Redis or back, or has stopped at a point on the way. */
export type Move = { did: "archive" | "restore"; taskId: string } | { did: "trap"; taskId: string; point: Point };
/** A run of the task of a schedule's tick has begun, or has done its work. */
export type Tick = { did: "tick"; schedule: string; tick: number; task: string; isOver: boolean };
/** A task's code has been given the event `n` of a key. `place` counts its waits, or is the index in its batch. */
export type Taking = { did: "take"; way: Way; key: string; n: number; task: string; place: number };
type Note = RunEntry | Census | Move | Tick | Taking;
export type Entry = Note & { at: number; pid: number };

export const newId = (): string => randomBytes(5).toString("hex");

/** One write to a file that all workers append to. It survives a kill, as an effect on another system would. */
export function record(entry: Note): void {
  const file = process.env.CHAOS_LEDGER;
  if (file) appendFileSync(file, `${JSON.stringify({ ...entry, at: now(), pid: process.pid })}\n`);
}

/** Reads the ledger as it grows. */
export class Ledger {
  readonly file: string;
  readonly #entries: Entry[] = [];
  #position = 0;

  constructor(file: string) {
    this.file = file;
    appendFileSync(file, "");
  }

  /** All entries so far, or those from a position on. */
  read(from = 0): Entry[] {
    const descriptor = openSync(this.file, "r");
    const buffer = Buffer.allocUnsafe(1 << 18);
    for (let size = 1; size > 0; this.#position += size) {
      const filled = buffer.subarray(0, readSync(descriptor, buffer, { position: this.#position }));
      size = filled.lastIndexOf("\n") + 1;
      for (const line of filled.toString("utf8", 0, size).split("\n")) if (line) this.#entries.push(JSON.parse(line));
    }
    closeSync(descriptor);
    return this.#entries.slice(from);
  }
}
