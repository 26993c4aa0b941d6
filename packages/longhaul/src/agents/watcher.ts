import { watchFile } from "node:fs";
import { dirname } from "node:path";
import type { Agent } from "@longhaul/agent";
import { loadAgents } from "./load.ts";

// Polling a few files costs little, and unlike events it survives editors that save by renaming, and container mounts.
const POLL_MS = 150;

/** Loads agent files, and tells when they or their local imports have changed since. */
export class AgentWatcher {
  readonly #files: string[];
  readonly #watched = new Set<string>();
  #broken = false;
  #changed = false;
  #wake: (() => void) | undefined;

  constructor(files: string[]) {
    this.#files = files;
  }

  async load(): Promise<Agent[]> {
    this.#changed = false;
    this.#broken = true;
    const agents = await loadAgents(this.#files, (path) => {
      this.#watch(path, () => true);
      // What mends a broken import may be a new file, which shows as a change to the folder.
      this.#watch(dirname(path), () => this.#broken);
    });
    this.#broken = false;
    return agents;
  }

  /** Yields whenever something has changed since the last `load` began. It never ends. */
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

  #watch(path: string, matters: () => boolean): void {
    if (this.#watched.has(path)) return;
    this.#watched.add(path);
    watchFile(path, { interval: POLL_MS, persistent: false }, () => {
      if (!matters()) return;
      this.#changed = true;
      this.#wake?.();
    });
  }
}
