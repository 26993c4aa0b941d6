import { type Cause, linkRerun, rerunTask } from "@longhaul/lifecycle";
import { newTaskIds, type Store, type TaskVersion } from "@longhaul/store";

/**
 * Gives the id of a failed task's rerun. The failed task names it first, so that there is only ever one, and asking
 * again finishes what a crash between the two commits left undone.
 */
export async function rerun(store: Store, failed: TaskVersion, cause: Cause): Promise<string> {
  const { head } = failed;
  const proposed = newTaskIds(head.owner, head.contextId).id;
  let id = proposed;
  await store.update(failed, cause, (change) => {
    id = linkRerun(change, proposed);
  });
  if (await store.tasks.read(id)) return id;

  const { tasks } = store;
  const [history, journal, events] = await Promise.all([
    tasks.history(head.id),
    tasks.journal(head.id),
    tasks.events(head.id),
  ]);
  // A conflict means that another operator has just made it.
  await store.commit(rerunTask({ head, history, journal, events }, id, cause, store.clock.now()), undefined);
  return id;
}
