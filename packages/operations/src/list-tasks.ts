import type { ListTasksRequest, ListTasksResponse, Task } from "@longhaul/protocol";
import { isTaskId } from "@longhaul/store";
import { z } from "zod";
import { calledAgent } from "./agents.ts";
import type { Call } from "./call.ts";
import { readPageToken, writePageToken } from "./page-token.ts";
import type { Runtime } from "./runtime.ts";

const positionSchema = z.object({ time: z.int().min(0), id: z.string().refine(isTaskId) });

const DEFAULT_PAGE_SIZE = 50;

export async function listTasks(runtime: Runtime, call: Call, request: ListTasksRequest): Promise<ListTasksResponse> {
  const { store } = runtime;
  const { contextId, status, pageSize = DEFAULT_PAGE_SIZE, pageToken, statusTimestampAfter } = request;
  const { historyLength, includeArtifacts = false } = request;
  const page = await store.index.list({
    owner: call.caller,
    agent: (await calledAgent(runtime, call)).name,
    contextId,
    state: status,
    since: statusTimestampAfter === undefined ? undefined : Date.parse(statusTimestampAfter),
    after: pageToken ? readPageToken(pageToken, positionSchema) : undefined,
    size: pageSize,
  });

  const records = await Promise.all(page.tasks.map(({ id }) => store.tasks.read(id)));
  // A task can have moved on since the index was read.
  const matching = records.flatMap((record) =>
    record && (status ?? record.status.state) === record.status.state ? record : [],
  );
  const stored = await store.tasks.snapshots(matching, { historyLength, artifacts: includeArtifacts });
  const snapshots = await Promise.all(stored.map((task) => store.blobs.links.insert(task.id, task, call.rootUrl)));
  const tasks = snapshots.map((task): Task => (includeArtifacts ? { ...task, artifacts: task.artifacts ?? [] } : task));
  tasks.sort((a, b) => Date.parse(b.status.timestamp ?? "") - Date.parse(a.status.timestamp ?? ""));

  const last = page.hasMore ? page.tasks.at(-1) : undefined;
  return { tasks, nextPageToken: last ? writePageToken(last) : "", pageSize, totalSize: page.total };
}
