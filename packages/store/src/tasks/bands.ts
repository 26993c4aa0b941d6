import { TASK_STATES, type TaskState } from "@longhaul/protocol";

/** Above every time until the year 2286. */
export const BAND = 1e13;

/** One index holds all states, so that a change of state is one write. A task's score is its time plus its state's band. */
export function bandOf(state: TaskState): number {
  return TASK_STATES.indexOf(state) * BAND;
}

/** A task's place in a list: the time of its latest status, then its id. */
export interface ListPosition {
  time: number;
  id: string;
}

export interface PageRange {
  /** Only tasks whose time is this or later. */
  since?: number;
  /** Only tasks whose time is before this. */
  until?: number;
  /** The last task of the previous page. */
  after?: ListPosition;
  size: number;
}

export interface TaskPage {
  /** Newest first. */
  tasks: ListPosition[];
  hasMore: boolean;
  total: number;
}

/** A sorted set, and what is added to the times in each band of it that is to be read. */
export interface IndexSource {
  key: string;
  bands: number[];
}

/** The ids on each page of a list. `read` gives the page that follows a position, or the first page. */
export async function* idsByPage(read: (after?: ListPosition) => Promise<TaskPage>): AsyncGenerator<string[]> {
  for (let after: ListPosition | undefined, hasMore = true; hasMore; ) {
    const page = await read(after);
    yield page.tasks.map(({ id }) => id);
    [after, hasMore] = [page.tasks.at(-1), page.hasMore];
  }
}
