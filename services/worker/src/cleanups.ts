import { cleanupTask, linkCleanup } from "@longhaul/lifecycle";
import { newTaskIds } from "@longhaul/store";
import type { Chore } from "./chores.ts";

/** Starts the task that runs `onCancel` or `onFailure`. The ended task names it first, so that there is only ever one. */
export const startCleanup: Chore = async ({ store, actor }, ended) => {
  const { head } = ended;
  const cause = { actor, operation: "cleanup" };
  const proposed = newTaskIds(head.owner, head.contextId).id;
  let id = proposed;
  await store.update(ended, cause, (change) => {
    id = linkCleanup(change, proposed);
  });
  const [[message], journal] = await Promise.all([store.tasks.history(head.id, 0, 1), store.tasks.journal(head.id)]);
  // A conflict means that it exists.
  await store.commit(cleanupTask({ head, message, journal }, id, cause, store.clock.now()), undefined);
  return undefined;
};
