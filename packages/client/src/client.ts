import {
  type AgentCard,
  idSchema,
  type ListTasksRequest,
  type ListTasksResponse,
  listTasksRequestSchema,
  listTasksResponseSchema,
  type Part,
  type Task,
} from "@longhaul/protocol";
import { z } from "zod";
import type { Content } from "./content.ts";
import { hasCode, parseOr } from "./errors.ts";
import { followTask } from "./follow.ts";
import type { TaskEvent } from "./link.ts";
import { type CardOptions, type ClientOptions, type RequestOptions, readOptions, type SendOptions } from "./options.ts";
import { Remote } from "./remote.ts";
import type { Reply } from "./reply.ts";
import { type SendMode, sendEvents } from "./send.ts";
import { isSettled, isTerminal } from "./states.ts";
import { type TaskStream, taskStream } from "./task-stream.ts";
import { TaskView } from "./task-view.ts";
import { type UploadOptions, upload } from "./upload.ts";

/** One remote agent. Keep it: it holds the agent's card, the token and the circuit breaker. */
export interface Client {
  /** The agent's card in the shape of A2A 1.0, from the cache while that is fresh. */
  card(options?: CardOptions): Promise<AgentCard>;
  /**
   * Sends a message, and waits until its task completes or asks something. Throws a `TaskFailedError` if it ends in
   * any other way. With `wait: false`, gives the task as soon as the agent has it, in whatever state.
   */
  send(content: Content, options?: SendOptions & { wait?: boolean }): Promise<Reply>;
  /** The same as `send`, with each update on the way. */
  stream(content: Content, options?: SendOptions): TaskStream;
  /** Streams a file to a Longhaul gateway, and gives the part to send. `send` does this by itself for large files. */
  upload(file: Blob | Uint8Array, options?: UploadOptions): Promise<Part>;
  /** Picks up a task, running or not. The first update has all of its output so far. */
  attach(taskId: string, options?: RequestOptions): TaskStream;
  /**
   * A task's bare events, through any questions until it ends, however it ends. They start with a snapshot or, on
   * Longhaul, right after `cursor`.
   */
  subscribe(taskId: string, options?: RequestOptions & { cursor?: number }): AsyncIterable<TaskEvent>;
  getTask(taskId: string, options?: RequestOptions & { historyLength?: number }): Promise<Task>;
  /** Gives the canceled task, also if it was canceled before. */
  cancel(taskId: string, options?: RequestOptions): Promise<Task>;
  /** One page of the caller's tasks. A2A 0.3 has no such operation. */
  list(options?: RequestOptions & Omit<ListTasksRequest, "tenant">): Promise<ListTasksResponse>;
}

const taskIdSchema = idSchema.refine((id) => !/^\.\.?$/.test(id), "a URL's path cannot hold it");
const cursorSchema = z.int().min(0).optional();

function checkedId(taskId: string): string {
  return parseOr("INVALID_PARAMS", "Invalid task id", taskIdSchema, taskId);
}

/**
 * Makes a client for any A2A agent, from its base URL, the URL of its card, or the card itself. It sends nothing yet.
 *
 * @example
 * const agent = createClient("https://example.com/agents/poet", { token });
 * for await (const { delta } of agent.stream("the sea")) process.stdout.write(delta);
 */
export function createClient(agent: string | URL | AgentCard, options: ClientOptions = {}): Client {
  const remote = new Remote(agent, readOptions(options));

  function start(content: Content, send: SendOptions, mode: SendMode): [AsyncIterable<TaskEvent>, TaskView] {
    const view = new TaskView();
    // The caller has seen the text of the turns before, so it is no part of a delta.
    if (send.replyTo && !isTerminal(send.replyTo.state)) view.text = send.replyTo.text;
    return [sendEvents(remote, content, send, mode, (task) => view.load(task)), view];
  }

  return {
    card: (call = {}) => remote.card(call),

    async send(content, { wait = true, ...send } = {}): Promise<Reply> {
      if (wait) return taskStream(...start(content, send, "blocking")).result();
      const view = new TaskView();
      for await (const event of sendEvents(remote, content, send, "immediate", () => {})) view.apply(event);
      return view.reply();
    },

    stream: (content, send = {}) => taskStream(...start(content, send, "streaming")),

    upload: (file, call = {}) => upload(remote, file, call),

    attach: (taskId, { signal, headers } = {}) =>
      taskStream(followTask(remote, checkedId(taskId), isSettled, { signal, headers }), new TaskView()),

    subscribe(taskId, call = {}): AsyncIterable<TaskEvent> {
      parseOr("INVALID_PARAMS", "Invalid cursor", cursorSchema, call.cursor);
      return followTask(remote, checkedId(taskId), isTerminal, call);
    },

    async getTask(taskId, { historyLength, ...call } = {}): Promise<Task> {
      const id = checkedId(taskId);
      return remote.call(call, (link) => link.task("getTask", { id, historyLength }, call));
    },

    async cancel(taskId, call = {}): Promise<Task> {
      const id = checkedId(taskId);
      return remote.call(call, (link) =>
        link.task("cancelTask", { id }, call).catch(async (error: unknown) => {
          // It may be our own earlier attempt, whose answer was lost, that has ended the task.
          const task = hasCode(error, "TASK_NOT_CANCELABLE") ? await link.task("getTask", { id }, call) : undefined;
          if (task?.status.state === "TASK_STATE_CANCELED") return task;
          throw error;
        }),
      );
    },

    async list({ signal, headers, ...filter } = {}): Promise<ListTasksResponse> {
      const request = parseOr("INVALID_PARAMS", "Invalid filter", listTasksRequestSchema, filter);
      const call = { signal, headers };
      return remote.call(call, (link) => link.call("listTasks", request, listTasksResponseSchema, call));
    },
  };
}
