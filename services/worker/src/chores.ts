import { setMaxListeners } from "node:events";
import type { Calls } from "@longhaul/calls";
import type { Actor } from "@longhaul/lifecycle";
import type { Logger } from "@longhaul/platform";
import { type DueItem, type DueKind, type Errand, isOutage, type Store, type TaskRecord } from "@longhaul/store";
import { startCleanup } from "./cleanups.ts";
import { Poller } from "./poller.ts";
import { reconcile } from "./reconciler.ts";
import { fireDueTimers } from "./timers.ts";

/** How late a timer can be noticed. */
const LOOK_EVERY_MS = 100;
const BATCH = 200;

export interface ChoreContext {
  store: Store;
  calls: Calls;
  actor: Actor;
  log: Logger;
}

/**
 * Does what came due for a task, and gives the time at which it is next due, if ever. It may be repeated.
 * What has to wait on another server it gives back as an errand, which runs beside the chores and holds none up.
 */
export type Chore = (context: ChoreContext, task: TaskRecord, item: DueItem) => Promise<number | Errand | undefined>;

const CHORES: Record<DueKind, Chore> = {
  run: reconcile,
  timer: fireDueTimers,
  cleanup: startCleanup,
  parent: ({ calls }, task) => calls.updateParent(task),
  child: ({ calls }, task, item) => calls.lookAtChild(task, item),
};

/** A task with many children can have many items in one batch, and is read once for all. */
type Reads = Map<string, Promise<TaskRecord | undefined>>;

/** Works off what has come due. One timer serves every task, and workers share the work by taking it in turns. */
export class Chores {
  readonly #context: ChoreContext;
  readonly #poller: Poller;
  readonly #stopListening: () => void;
  readonly #stopper: AbortController = new AbortController();

  constructor(context: ChoreContext) {
    const { partitions, due } = context.store;
    this.#context = context;
    setMaxListeners(0, this.#stopper.signal);
    this.#poller = new Poller(partitions, LOOK_EVERY_MS, (partition) => this.#look(partition));
    this.#stopListening = due.onNudge((partition) => this.#poller.look(partition));
  }

  /** What is cut off comes due again when its lease ends. */
  stop(): void {
    this.#stopper.abort();
    this.#poller.stop();
    this.#stopListening();
  }

  async #look(partition: number): Promise<boolean> {
    const items = await this.#context.store.due.take(partition, BATCH).catch((error) => this.#report(error));
    const reads: Reads = new Map();
    await Promise.all((items ?? []).map((item) => this.#do(item, reads).catch((error) => this.#report(error, item))));
    return items?.length === BATCH;
  }

  async #do(item: DueItem, reads: Reads): Promise<void> {
    const { store } = this.#context;
    const read = reads.get(item.taskId) ?? store.tasks.read(item.taskId);
    reads.set(item.taskId, read);
    const task = await read;
    const next = task && (await CHORES[item.kind](this.#context, task, item));
    if (typeof next !== "function") return store.due.settle(item, next);
    store.due.holdDuring(item, () => next(this.#stopper.signal)).catch((error) => this.#report(error, item));
  }

  #report(error: unknown, item?: DueItem): undefined {
    if (!isOutage(error) && !this.#stopper.signal.aborted)
      this.#context.log.error({ err: error, ...item }, "a chore failed");
  }
}
