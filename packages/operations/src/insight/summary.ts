import { MissingFileError } from "@longhaul/blobs";
import type { Head } from "@longhaul/lifecycle";
import type { Store } from "@longhaul/store";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { headlineSchema, viewHeadline } from "../task-details.ts";

const PREVIEW_CHARACTERS = 140;
const REMEMBERED_PREVIEWS = 5000;

export const taskSummarySchema = headlineSchema.extend({
  preview: z.string().describe("The start of its first message."),
});
export type TaskSummary = z.output<typeof taskSummarySchema>;

/** Makes the rows of lists. A first message can be megabytes and never changes, so its preview is remembered. */
export class Summaries {
  readonly #store: Store;
  readonly #previews: LRUCache<string, string> = new LRUCache({ max: REMEMBERED_PREVIEWS });

  constructor(store: Store) {
    this.#store = store;
  }

  async of(head: Head): Promise<TaskSummary> {
    const preview = this.#previews.get(head.id) ?? (await this.#readPreview(head.id));
    this.#previews.set(head.id, preview);
    return { ...viewHeadline(head), preview };
  }

  async #readPreview(taskId: string): Promise<string> {
    const [first] = await this.#store.tasks.history(taskId, 0, 1).catch((error: unknown) => {
      // One task that cannot be read must not take the whole list with it.
      if (error instanceof MissingFileError) return [];
      throw error;
    });
    const texts = (first?.parts ?? []).slice(0, 3).map(({ text, data, filename }) => {
      return (text ?? (data === undefined ? (filename ?? "(a file)") : JSON.stringify(data))).slice(0, 1000);
    });
    const characters = [...texts.join(" ").replace(/\s+/g, " ").trim()];
    return characters.slice(0, PREVIEW_CHARACTERS).join("") + (characters.length > PREVIEW_CHARACTERS ? "…" : "");
  }
}
