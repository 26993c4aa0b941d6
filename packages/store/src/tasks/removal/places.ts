import type { Head } from "@longhaul/task";
import type { PlaceLimit } from "../../limits/limits.ts";
import { reach } from "../../redis/connection.ts";
import type { RemovalParts } from "./parts.ts";

/**
 * Takes a finished task out of the queues and limits in which it may still wait. Left alone it would be passed over when its turn
 * came, but that needs a worker of its version, and there may never be one again.
 */
export async function leaveLines({ redis, keys, limits, queues, registry }: RemovalParts, head: Head): Promise<void> {
  const { id, agent, state } = head;
  const leave = (limit: PlaceLimit): Promise<unknown> => limits.sharePlaces(limit, { task: id });

  // Any other end is the work of a run, which came after the task's last job.
  if (state === "canceled" || state === "failed") await queues.withdraw(head, redis);
  for (const { manifest } of await registry.versions(({ name }) => name === agent)) {
    const { maxConcurrentTasks, limits: stepLimits = {} } = manifest;
    if (maxConcurrentTasks !== undefined) await leave({ of: "tasks", agent, capacity: maxConcurrentTasks });
    for (const [name, limit] of Object.entries(stepLimits)) {
      if ("capacity" in limit) await leave({ of: "steps", agent, name, ...limit });
      else await reach(redis.zrem(keys.limit({ of: "steps", agent, name }, "turns"), id));
    }
  }
}
