import type { Writing } from "../sql/database.ts";
import type { Tiers } from "./tiers.ts";

/** SQLite's driver blocks the event loop for a whole transaction, so this bounds that time. */
const MOST_A_TRANSACTION = 200;

/**
 * Lets the items that come while one transaction is being written share the next, and so its wait for the disk. `write`
 * gives the items for which the answer is yes.
 */
export function groupCommit<Item>(
  tiers: Tiers,
  write: (sql: Writing, items: Item[]) => Promise<Set<Item>>,
): (item: Item) => Promise<boolean> {
  let previous: Promise<unknown> = Promise.resolve();
  let open: { items: Item[]; done: Promise<Set<Item>> } | undefined;

  return async (item) => {
    if (!open || open.items.length >= MOST_A_TRANSACTION) {
      const items: Item[] = [];
      const done = previous
        .then(() => new Promise(setImmediate))
        .then(() => {
          if (open?.items === items) open = undefined;
          return tiers.write((sql) => write(sql, items));
        });
      open = { items, done };
      previous = done.catch(() => {});
    }
    open.items.push(item);
    return (await open.done).has(item);
  };
}
