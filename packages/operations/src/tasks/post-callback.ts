import { A2AError, type Json } from "@longhaul/protocol";
import type { Store, TaskRecord } from "@longhaul/store";
import { type Cause, deliverCallback, digest, findCallback } from "@longhaul/task";
import type { Operation } from "../operation.ts";
import type { UrlHolder } from "../request-context.ts";
import { schemaProblem } from "../schema-checks.ts";

export interface Callback {
  taskId: string;
  token: string;
  /** The handler calls it only once the token has proved right. */
  readBody(): Promise<Json>;
}

export const postCallbackOperation: Operation<{ caller: UrlHolder }, Callback, void> = {
  summary: "Give a task the result of an outside job",
  permission: "url",
  target: ({ taskId }) => ({ taskId }),
  handle: ({ store }, _context, callback) => postCallback(store, callback),
};

async function postCallback(store: Store, { taskId, token, readBody }: Callback): Promise<void> {
  const record = await latestRerun(store, taskId);
  const request = { key: digest("callback", token), fingerprint: "" };
  const isRepeat = record && (await store.tasks.receipt(record, request.key));
  const open = record && findCallback(record.head, token);
  if (!open && isRepeat) return;
  if (!open) throw notOpen();

  const body = await readBody();
  const cause: Cause = { actor: { type: "callback", id: open.name }, operation: "callback" };
  let delivered = false;
  // A callback that has a receipt and is open was reopened, since the agent's own schema refused the first body.
  const options = { request: isRepeat ? undefined : request };
  await store.tasks.update(
    record,
    cause,
    (change) => {
      const callback = findCallback(change.head, token);
      delivered = callback !== undefined;
      if (!callback) return;
      const problem = schemaProblem(body, callback.schema);
      if (problem !== undefined) {
        throw new A2AError("INVALID_PARAMS", `The body does not fit the callback, which is still open: ${problem}`);
      }
      deliverCallback(change, callback, body);
    },
    options,
  );
  if (!delivered && !(await store.tasks.receipt(record, request.key))) throw notOpen();
}

/** A rerun keeps the step that handed the URL out, so the URL leads on to it. */
async function latestRerun(store: Store, taskId: string): Promise<TaskRecord | undefined> {
  const record = await store.tasks.get(taskId);
  return record?.head.rerunAs ? latestRerun(store, record.head.rerunAs) : record;
}

function notOpen(): A2AError {
  return new A2AError(
    "TASK_NOT_FOUND",
    "No callback is open at this URL. It timed out, its task has ended, or the URL is wrong.",
  );
}
