import type { Operations, OperatorContext } from "@longhaul/operations";
import { type Json, MAX_PAGE_SIZE } from "@longhaul/protocol";
import type { Store } from "@longhaul/store";
import { readTestTask, type TestTask } from "./test-task.ts";

/** An outside event, and what has become of it so far. */
export interface TestEvent {
  id: string;
  type: string;
  key?: string;
  data: Json;
  /** The tasks whose wait it has closed, as they are now. */
  woke: TestTask[];
  /** The tasks that it has started. */
  started: TestTask[];
  /** Why tasks and skills could not use it. */
  problems: string[];
}

export interface EventFilter {
  type?: string;
  key?: string | number;
  /** Default: that of a caller who names none. */
  tenant?: string;
}

/** @internal Oldest first. With an `id`, only the events that have it. */
export async function readTestEvents(
  { store, operations, operator }: { store: Store; operations: Operations; operator: OperatorContext },
  { type, key, tenant }: EventFilter,
  id?: string,
): Promise<TestEvent[]> {
  const read = (taskIds: string[]): Promise<TestTask[]> =>
    Promise.all(taskIds.map((each) => readTestTask(store, each)));
  const events: TestEvent[] = [];
  for (let pageToken: string | undefined; pageToken !== "" && (id === undefined || events.length === 0); ) {
    const query = { type, key: key?.toString(), tenant, pageSize: MAX_PAGE_SIZE, pageToken };
    const page = await operations.run["operator.listEvents"](operator, query);
    for (const { woke, started, mismatches, ...event } of page.events.filter((each) => each.id === (id ?? each.id))) {
      const tasks = { woke: await read(woke.taskIds), started: await read(started.taskIds) };
      const problems = mismatches.map(({ problem }) => problem);
      events.push({ id: event.id, type: event.type, key: event.key, data: event.data, ...tasks, problems });
    }
    pageToken = page.nextPageToken;
  }
  return events.reverse();
}
