import { watchFile } from "node:fs";
import { dirname } from "node:path";

// Polling a few files costs little, and unlike events it survives editors that save by renaming, and container mounts.
const POLL_MS = 150;

/** Tells when the files that agents were loaded from have changed. */
export class AgentWatcher {
  readonly #watched = new Set<string>();
  #broken = false;
  #changed = false;
  #wake: (() => void) | undefined;

  /** Runs `load`, and watches each file that it reports. */
  async watch<Loaded>(load: (onFile: (path: string) => void) => Promise<Loaded>): Promise<Loaded> {
    this.#changed = false;
    this.#broken = true;
    const loaded = await load((path) => {
      this.#watch(path, () => true);
      // The fix for a broken import may be a new file, which shows as a change to the folder.
      this.#watch(dirname(path), () => this.#broken);
    });
    this.#broken = false;
    return loaded;
  }

  /** Yields whenever something has changed since the last `watch` began. It never ends. */
  async *changes(): AsyncGenerator<void> {
    while (true) {
      if (!this.#changed) {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
      yield;
    }
  }

  markChanged(): void {
    this.#changed = true;
    this.#wake?.();
  }

  #watch(path: string, matters: () => boolean): void {
    if (this.#watched.has(path)) return;
    this.#watched.add(path);
    watchFile(path, { interval: POLL_MS, persistent: false }, () => {
      if (matters()) this.markChanged();
    });
  }
}
