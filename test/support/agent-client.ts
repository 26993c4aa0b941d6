import { expect } from "vitest";
import { eventually } from "./eventually.ts";
import { postRpc, type RpcOptions, rpc, userMessage } from "./rpc.ts";
import { sseEvents } from "./sse.ts";

type Part = { text?: string };
type Artifact = { artifactId: string; parts: Part[] };

/** One frame of a stream, out of its JSON-RPC envelope. */
export interface Frame {
  id?: number;
  task?: { id: string; status: { state: string }; artifacts?: Artifact[] };
  statusUpdate?: { status: { state: string } };
  artifactUpdate?: { artifact: Artifact; append?: boolean };
  error?: { code: number; message: string };
}

/** A stream that is read in the background. `ended` gives the frames once the server, or `close`, has ended it. */
export interface Reading {
  frames: Frame[];
  ended: Promise<Frame[]>;
  heartbeats(): number;
  close(): void;
}

/** Calls one agent over A2A 1.0 JSON-RPC. */
export class AgentClient {
  readonly url: string;

  constructor(url: string) {
    this.url = url;
  }

  /** Gives the task once it has ended or waits for the caller. */
  async send(message: object, options?: RpcOptions) {
    return (await rpc(this.url, "SendMessage", { message }, options)).task;
  }

  /** Gives the task's id at once. */
  async start(message: object, options?: RpcOptions): Promise<string> {
    return (await rpc(this.url, "SendMessage", { message, configuration: { returnImmediately: true } }, options)).task
      .id;
  }

  answer(taskId: string, text: string) {
    return this.send(userMessage(text, { taskId }));
  }

  get(id: string) {
    return rpc(this.url, "GetTask", { id });
  }

  cancel(id: string, options?: RpcOptions) {
    return rpc(this.url, "CancelTask", { id }, options);
  }

  async count(): Promise<number> {
    return (await rpc(this.url, "ListTasks", {})).totalSize;
  }

  /** Waits until the task is in a state such as `COMPLETED`, and gives it. */
  reaches(id: string, state: string, timeout = 40_000) {
    const check = async () => {
      const task = await this.get(id);
      expect(task.status).toMatchObject({ state: `TASK_STATE_${state}` });
      return task;
    };
    return eventually(check, { timeout, interval: 100 });
  }

  subscribe(id: string, cursor?: number): Promise<Reading> {
    return this.#read("SubscribeToTask", { id }, cursor);
  }

  stream(message: object, cursor?: number): Promise<Reading> {
    return this.#read("SendStreamingMessage", { message }, cursor);
  }

  /** Every event of a task, once it has ended. */
  async log(id: string): Promise<Frame[]> {
    return (await this.subscribe(id, 0)).ended;
  }

  async #read(method: string, params: object, cursor: number | undefined): Promise<Reading> {
    const closer = new AbortController();
    const headers: Record<string, string> = cursor === undefined ? {} : { "Last-Event-ID": String(cursor) };
    const response = await postRpc(this.url, method, params, { headers, signal: closer.signal });
    const frames: Frame[] = [];
    let heartbeats = 0;
    async function read() {
      for await (const { id, data } of sseEvents(response, { onComment: () => heartbeats++ })) {
        frames.push({ ...(id && { id: Number(id) }), ...(data.result ?? { error: data.error }) });
      }
    }
    const ended = read().then(
      () => frames,
      (error) => (closer.signal.aborted ? frames : Promise.reject(error)),
    );
    ended.catch(() => {}); // A test that cares awaits it.
    return { frames, ended, heartbeats: () => heartbeats, close: () => closer.abort() };
  }
}

/** A message for one skill of an agent. */
export function forSkill(skill: string, text = skill, fields: object = {}) {
  return userMessage(text, { metadata: { skill }, ...fields });
}

/** Each artifact's text, by its id, as a stock client folds it. It shares no code with Longhaul's own folding. */
export function foldText(frames: Frame[]): Record<string, string> {
  const texts: Record<string, string> = {};
  for (const { task, artifactUpdate: update } of frames) {
    for (const { artifactId, parts } of task?.artifacts ?? (update ? [update.artifact] : [])) {
      texts[artifactId] = (update?.append ? texts[artifactId] : "") + parts.map(({ text }) => text).join("");
    }
  }
  return texts;
}

/** The states that the frames announce, without `TASK_STATE_`. */
export function statesOf(frames: Frame[]): string[] {
  return frames.flatMap((frame) => (frame.task ?? frame.statusUpdate)?.status.state.slice("TASK_STATE_".length) ?? []);
}

/** Checks that the frames are numbered from `first` with no gap, and that the last alone is terminal. */
export function expectOneHistory(frames: Frame[], state: string, first = 1): void {
  expect(frames.map(({ id }) => id)).toEqual(frames.map((_, index) => first + index));
  expect(statesOf(frames).filter((name) => /COMPLETED|FAILED|CANCELED|REJECTED/.test(name))).toEqual([state]);
  expect(statesOf(frames.slice(-1))).toEqual([state]);
}

/** What the demo agent's `chunks N` and `steps N` write. */
export function counted(count: number): string {
  return Array.from({ length: count }, (_, index) => `${index} `).join("");
}

export function times<Result>(count: number, make: (index: number) => Result): Promise<Awaited<Result>[]> {
  return Promise.all(Array.from({ length: count }, (_, index) => make(index)));
}
