import type { Writable } from "node:stream";
import { A2AError } from "@longhaul/protocol";
import type { Heartbeats } from "./heartbeats.ts";

/** Large frames go out in slices, so that a reader that is slow can be told from one that has stopped. */
const SLICE_BYTES = 64 * 1024;

/** A comment, which every SSE parser skips. */
const HEARTBEAT = ":\n\n";

/** The connection of one reader. It only ever carries whole frames. */
export class Reader {
  readonly #output: Writable;
  readonly #heartbeats: Heartbeats;
  readonly #stallMs: number;

  constructor(output: Writable, heartbeats: Heartbeats, stallMs: number) {
    this.#output = output;
    this.#heartbeats = heartbeats;
    this.#stallMs = stallMs;
    heartbeats.watch(this);
  }

  get gone(): boolean {
    return this.#output.destroyed;
  }

  /** Resolves when the connection has room for more, or is gone. Throws if the reader takes nothing for too long. */
  async send(frames: string): Promise<void> {
    const bytes = Buffer.from(frames);
    // No heartbeat may land between the slices of a frame.
    this.#heartbeats.forget(this);
    for (let sent = 0; sent < bytes.length && !this.gone; ) {
      const slice = bytes.subarray(sent, sent + SLICE_BYTES);
      sent += slice.length;
      if (this.#output.write(slice) || (await this.#room())) continue;
      this.#output.write(bytes.subarray(sent));
      const message = `The reader took nothing for ${this.#stallMs / 1000} s. Subscribe again with Last-Event-ID to go on.`;
      throw new A2AError("UNAVAILABLE", message);
    }
    this.#heartbeats.watch(this);
  }

  beat(): void {
    if (this.gone) this.#heartbeats.forget(this);
    else if (!this.#output.writableNeedDrain) this.#output.write(HEARTBEAT);
  }

  /** Closes after `lastFrame`. A reader that does not take what is left in one more stall period is cut off. */
  end(lastFrame = ""): void {
    this.#heartbeats.forget(this);
    if (this.gone) return;
    const cutOff = setTimeout(() => this.#output.destroy(), this.#stallMs).unref();
    this.#output.once("close", () => clearTimeout(cutOff)).end(lastFrame);
  }

  /** False if the reader stalls. */
  #room(): Promise<boolean> {
    return new Promise((resolve) => {
      const settle = (inTime: boolean): void => {
        clearTimeout(timer);
        this.#output.off("drain", onRoom).off("close", onRoom);
        resolve(inTime);
      };
      const onRoom = (): void => settle(true);
      const timer = setTimeout(settle, this.#stallMs, false);
      this.#output.on("drain", onRoom).on("close", onRoom);
    });
  }
}
