import type { Json } from "@longhaul/protocol";
import { MissingFileError, type Store, UnreadableError } from "@longhaul/store";
import type { Head } from "@longhaul/task";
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
    return { ...viewHeadline(head), preview: await this.preview(head.id) };
  }

  async preview(taskId: string): Promise<string> {
    const preview = this.#previews.get(taskId) ?? (await this.#readPreview(taskId));
    this.#previews.set(taskId, preview);
    return preview;
  }

  async #readPreview(taskId: string): Promise<string> {
    const [first] = await this.#store.tasks.history(taskId, 0, 1).catch((error: unknown) => {
      // One task that cannot be read must not take the whole list with it.
      if (error instanceof MissingFileError || error instanceof UnreadableError) return [];
      throw error;
    });
    const texts = (first?.parts ?? []).slice(0, 3).map(({ text, data, filename }) => {
      return (text ?? (data === undefined ? (filename ?? "(a file)") : inWords(data))).slice(0, 1000);
    });
    const characters = [...texts.join(" ").replace(/\s+/g, " ").trim()];
    return characters.slice(0, PREVIEW_CHARACTERS).join("") + (characters.length > PREVIEW_CHARACTERS ? "…" : "");
  }
}

/** An object as `orderId: A1, amount: 5`. */
function inWords(data: Json): string {
  const write = (value: Json): string => (typeof value === "string" ? value : JSON.stringify(value));
  if (typeof data !== "object" || data === null || Array.isArray(data)) return write(data);
  return Object.entries(data)
    .map(([key, value]) => `${key}: ${write(value)}`)
    .join(", ");
}
