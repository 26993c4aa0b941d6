import { reach } from "../connection.ts";
import { indexEntries } from "../footprint.ts";
import { TASK_KEYS } from "../keys.ts";
import type { StoreParts } from "../parts.ts";
import { requestKeysOf } from "../receipts.ts";
import type { TaskVersion } from "../task-reader.ts";
import { entryOf } from "../webhooks/layout.ts";

/**
 * Removes a finished task from Redis. False if it has changed since it was read. Its entry in the set of finished or
 * deleted tasks is left, as the reminder that it may still have blobs.
 */
export async function eraseTask({ redis, keys }: StoreParts, { head, revision }: TaskVersion): Promise<boolean> {
  const { id, cache, owner, webhooks = [] } = head;
  const partition = keys.partitionOf(id);

  const drop = (pointers: string[]): Promise<null> => reach(redis.dropPointers(pointers.length, pointers, id));
  if (cache) await drop([keys.cachedResult(partition, cache.key)]);
  for await (const page of requestKeysOf(redis, keys, id)) await drop(page.map((key) => keys.receipt(id, key)));

  const reminders = [keys.finished(partition), keys.deleted(partition)];
  const webhookSets = [
    keys.webhooksDue(partition),
    keys.failedWebhooks(partition),
    keys.failedWebhooks(partition, owner.tenant),
  ];
  const entries = [
    ...indexEntries(keys, head, 0).filter(({ key }) => !reminders.includes(key)),
    ...webhooks.flatMap((key) => webhookSets.map((set) => ({ key: set, member: entryOf({ taskId: id, key }) }))),
  ];
  const touched = [
    keys.task(id, "commits"),
    keys.context(head, "turns"),
    keys.context(head, "state"),
    keys.logChannel(id),
    ...TASK_KEYS.map((part) => keys.task(id, part)),
    // BullMQ lists its latest jobs there, however long ago they were. Nothing reads it.
    keys.inQueue(head, "events"),
    ...entries.map(({ key }) => key),
  ];
  const args = [id, revision, ...entries.map(({ member }) => member)];
  return (await reach(redis.removeTask(touched.length, touched, args))) === 1;
}
