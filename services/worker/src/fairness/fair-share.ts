import { setTimeout as delay } from "node:timers/promises";
import type { Logger } from "@longhaul/infra";
import type { QueueConsumer, Store, WaitingJob } from "@longhaul/store";
import { LRUCache } from "lru-cache";
import { planShares } from "./plan.ts";

/** How often a full worker looks at who is waiting, and how often while that is more than one tenant. */
const LOOK_EVERY_MS = 250;
const CONTENDED_LOOK_EVERY_MS = 50;
/** With many agents or partitions, looks are spaced out by this for each queue. */
const MS_A_QUEUE = 2;
/** The most tasks whose tenants one look reads, and the most jobs that it moves. */
const MOST_A_LOOK = 128;
/** A backlog that is gone this soon is left in its order. */
const SHORT_WAIT_MS = 500;
/** A shorter run would cost more to replay than to let finish. */
const SHORTEST_TURN_MS = 500;
/** A run that gives way may have steps to finish first. After this long, another is asked as well. */
const HAND_OVER_MS = 1000;

interface Holder {
  tenant: string;
  since: number;
  givesWayAt?: number;
}

interface QueuedJob extends WaitingJob {
  queue: QueueConsumer;
  /** How many jobs are in front of it, and how many after it. */
  ahead: number;
  behind: number;
}

type Waiter = QueuedJob & { tenant: string };

export interface Turn {
  /** Asked between steps. If true, the run is counted on to give way. */
  isSlotWanted(): boolean;
  end(): void;
}

export interface FairShareOptions {
  /** Each queue with its agent's name. It may grow. */
  queues: Map<QueueConsumer, string>;
  isFull(): boolean;
  log: Logger;
  stopping: AbortSignal;
}

/**
 * Shares a worker's slots among tenants, over all of its agents and partitions. While the worker is full, the jobs of
 * tenants that hold fewer slots move to the front of their queues, and runs of the tenant that holds the most give way.
 * A worker with a free slot does nothing for this, and one with a single tenant only checks that there is no other.
 */
export class FairShare {
  readonly #store: Pick<Store, "tasks" | "catalog">;
  readonly #holders: Set<Holder> = new Set();
  readonly #tenantsOfTasks: LRUCache<string, string> = new LRUCache({ max: 20_000 });
  /** For each tenant, how many of its runs should give up their slots. */
  #owed: Map<string, number> = new Map();
  /** The jobs that should get the next free slots, in order. */
  #first: Waiter[] = [];
  #turnsBegun = 0;

  constructor(store: Pick<Store, "tasks" | "catalog">) {
    this.#store = store;
  }

  /** Counts a run's slot for its tenant. */
  begin({ id, owner: { tenant } }: { id: string; owner: { tenant: string } }): Turn {
    const holder: Holder = { tenant, since: performance.now() };
    this.#holders.add(holder);
    this.#turnsBegun++;
    if (this.#first.length > 0) this.#first = this.#first.filter(({ taskId }) => taskId !== id);
    return {
      isSlotWanted: (): boolean => {
        const owed = this.#owed.get(tenant);
        if (!owed || performance.now() - holder.since < SHORTEST_TURN_MS) return false;
        this.#owed.set(tenant, owed - 1);
        holder.givesWayAt = performance.now();
        return true;
      },
      end: () => void this.#holders.delete(holder),
    };
  }

  /** Whether the next free slot is due to a job in another queue. */
  isBehindOthers(queue: QueueConsumer): boolean {
    const [next] = this.#first;
    return next !== undefined && next.queue !== queue;
  }

  /** Goes on until the worker stops. */
  async watch({ queues, isFull, log, stopping }: FairShareOptions): Promise<void> {
    let isContended = false;
    while (!stopping.aborted) {
      const pauseMs = Math.max(isContended ? CONTENDED_LOOK_EVERY_MS : LOOK_EVERY_MS, queues.size * MS_A_QUEUE);
      this.#turnsBegun = 0;
      await delay(pauseMs, undefined, { ref: false });
      const soonServed = (this.#turnsBegun * SHORT_WAIT_MS) / pauseMs;
      try {
        const isNeeded = !stopping.aborted && isFull() && (await this.#hasSeveralTenants(queues));
        const jobs = isNeeded ? await peekAll([...queues.keys()]) : [];
        const waiting = jobs.length > soonServed ? await this.#withTenants(jobs) : [];
        isContended = waiting.some(({ tenant }) => tenant !== waiting[0]?.tenant);
        await this.#evenOut(waiting);
      } catch (error) {
        this.#owed.clear();
        log.debug({ err: error }, "sharing the slots among tenants failed");
      }
    }
  }

  async #hasSeveralTenants(queues: FairShareOptions["queues"]): Promise<boolean> {
    const [tenant, ...others] = new Set([...this.#holders].map(({ tenant }) => tenant));
    if (tenant === undefined) return false;
    return others.length > 0 || this.#store.catalog.hasOtherTenants({ agents: [...new Set(queues.values())], tenant });
  }

  /** Leaves out the jobs whose tenants have yet to be read. */
  async #withTenants(jobs: QueuedJob[]): Promise<Waiter[]> {
    // A newcomer's job is at the back of its queue.
    const unknown = jobs
      .filter(({ taskId }) => !this.#tenantsOfTasks.has(taskId))
      .sort((a, b) => a.behind - b.behind)
      .slice(0, MOST_A_LOOK)
      .map(({ taskId }) => taskId);
    const heads = await this.#store.tasks.readableHeads(unknown);
    for (const [index, taskId] of unknown.entries()) this.#tenantsOfTasks.set(taskId, heads[index]?.owner.tenant ?? "");
    return jobs.flatMap((job) => {
      const tenant = this.#tenantsOfTasks.get(job.taskId);
      return tenant ? { ...job, tenant } : [];
    });
  }

  async #evenOut(waiting: Waiter[]): Promise<void> {
    const held = new Map<string, number>();
    const holders = waiting.length > 0 ? [...this.#holders] : [];
    for (const { tenant } of holders) held.set(tenant, (held.get(tenant) ?? 0) + 1);
    const { first, owed } = planShares(held, waiting);
    this.#first = first.slice(0, MOST_A_LOOK);

    const byQueue = new Map<QueueConsumer, Waiter[]>();
    for (const job of this.#first) byQueue.set(job.queue, [...(byQueue.get(job.queue) ?? []), job]);
    const moves = [...byQueue].map(([queue, jobs]) =>
      jobs.every(({ ahead }, index) => ahead === index) ? undefined : queue.moveToFront(jobs),
    );
    await Promise.all(moves);

    // Only now, so that a slot which is given up goes to the job that it is meant for.
    for (const { tenant, givesWayAt = -Infinity } of this.#holders) {
      if (performance.now() - givesWayAt < HAND_OVER_MS) owed.set(tenant, Math.max(0, (owed.get(tenant) ?? 0) - 1));
    }
    this.#owed = owed;
  }
}

/** The jobs that wait, those near the front of their queues first. */
async function peekAll(queues: QueueConsumer[]): Promise<QueuedJob[]> {
  const lists = queues.map(async (queue) =>
    (await queue.peek()).map((job, ahead, { length }) => ({ ...job, queue, ahead, behind: length - 1 - ahead })),
  );
  return (await Promise.all(lists)).flat().sort((a, b) => a.ahead - b.ahead);
}
