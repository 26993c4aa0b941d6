import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Owner } from "@longhaul/lifecycle";

/** Each task has a folder of its own, and so have each caller's uploads. No folder refers to another. */
export class Blobs {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  /** Removes all of a task's blobs. It may be repeated, and takes nothing from any other task. */
  removeTask(taskId: string): Promise<void> {
    return rm(join(this.#root, "tasks", taskId), { recursive: true, force: true });
  }

  /** Removes a caller's uploads. It may be repeated. A task that was sent one keeps its own copy. */
  removeUploads({ tenant, subject }: Owner): Promise<void> {
    const folder = createHash("sha256")
      .update(JSON.stringify([tenant, subject]))
      .digest("hex");
    return rm(join(this.#root, "uploads", folder), { recursive: true, force: true });
  }
}
