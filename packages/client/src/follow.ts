import type { Task } from "@longhaul/protocol";
import { followByCursor } from "./by-cursor.ts";
import { followBySnapshot } from "./by-snapshot.ts";
import type { TaskEvent } from "./link.ts";
import type { RequestOptions } from "./options.ts";
import type { Remote } from "./remote.ts";
import type { Until } from "./states.ts";

/** A task as it stands and then what happens to it; or, with a cursor on Longhaul, only the events after that. */
export async function* followTask(
  remote: Remote,
  id: string,
  until: Until,
  { cursor, ...call }: RequestOptions & { cursor?: number },
): AsyncGenerator<TaskEvent> {
  if (cursor !== undefined) {
    const link = await remote.link(call);
    if (link.endpoint.isLonghaul) return yield* followByCursor(link, id, cursor, until, call);
  }

  const { link, task } = await remote.call(call, async (link) => ({
    link,
    task: await link.task("getTask", { id }, call),
  }));
  const isLast = ({ status }: Task): boolean => until(status.state);
  const first = link.numbered({ task });
  yield first;
  if (isLast(task)) return;
  if (first.cursor === undefined) yield* followBySnapshot(link, id, isLast, call, task);
  else yield* followByCursor(link, id, first.cursor, until, call);
}
