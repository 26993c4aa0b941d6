import type { Json, JsonObject, Message, Part, Task } from "@longhaul/protocol";
import type { z } from "zod";
import type { CallMethod } from "./call.ts";
import type { Duration } from "./duration.ts";
import type { Files } from "./files.ts";
import type { TaskLog } from "./log.ts";
import type { MapMethod } from "./map.ts";
import type { RetryOptions } from "./retry.ts";

/** Text, or A2A parts such as `{ data }`, `{ url, mediaType }` or `{ raw, filename }`. */
export type Content = string | Part | Part[];

/** Who sent the task. */
export interface Caller {
  tenant: string;
  /** Starts with what vouched for it: `jwt:`, `key:` or `app:`. With no authentication, it is `anonymous`. */
  subject: string;
  /** As they were when the task was sent. */
  roles: string[];
  scopes: string[];
}

export interface Step {
  /** The same on every attempt of this step, on any worker. Pass it to the API that the step calls. */
  idempotencyKey: string;
  /** Aborts when this attempt times out or is no longer wanted. */
  signal: AbortSignal;
  /** 1 at first. A failed attempt raises it; a crash does not. */
  attempt: number;
}

export interface StepOptions {
  /**
   * The names that the step had before, oldest first. A result under one of them stands, and the idempotency key is
   * that of the oldest. Keep the list while any task that is older than the new name may run.
   */
  formerly?: string[];
  retry?: RetryOptions;
  /** The time allowed for each attempt. */
  timeout?: Duration;
  /** The name of one of the agent's `limits`. Each attempt waits for its turn under it. */
  limit?: string;
}

export interface WaitOptions {
  /** After this long the wait throws a `WaitTimeoutError`. Without it, the wait has no end. */
  timeout?: Duration;
}

export interface ApprovalOptions extends WaitOptions {
  /** Only an operator who also has this role may decide. */
  role?: string;
}

export interface Callback<Body = Json> {
  /** Whoever has it can answer, once, with a POST of JSON. It is the same on replay. */
  url: string;
  /** Gives the posted body, also if that came earlier. */
  wait(): Promise<Body>;
}

/** A message from the caller. */
export interface Answer<Data = Json | undefined> {
  /** Its text parts, joined by line breaks. */
  text: string;
  /** What the question's schema made of it. With no schema, its first data part. */
  data: Data;
  message: Message;
}

/** An operator's answer to `ctx.approval`. */
export interface Decision<Data = Json | undefined> {
  approved: boolean;
  /** The operator's note, or an empty string. */
  note: string;
  data: Data;
  /** The operator's subject. */
  by: string;
}

/** What an operator wrote on pausing, resuming or rerunning the task. */
export interface OperatorNote {
  action: "pause" | "resume" | "rerun";
  note: string;
  data?: Json;
  by: string;
  at: Date;
}

export interface ArtifactOptions {
  /** In place of the id that derives from the name. */
  id?: string;
  description?: string;
  metadata?: JsonObject;
}

/** Each call is one event. Awaiting it holds back a writer that is faster than Redis. */
export interface ArtifactWriter {
  /** Appends. Text chunks are joined into one part. */
  write(content: Content): Promise<void>;
  /** Replaces all that the artifact holds. */
  replace(content: Content): Promise<void>;
  /** Appends or replaces, and tells readers that this is the last chunk. */
  end(content: Content, options?: { replace?: boolean }): Promise<void>;
}

/** The tasks that one caller sent to this agent under one `contextId`, and the state that they share. */
export interface Conversation {
  /** The tasks before this one, oldest first, with their messages and artifacts. By default the last 20. */
  turns(options?: { limit?: number }): Promise<Task[]>;
  get<Value = unknown>(key: string): Promise<Value | undefined>;
  /** Setting `undefined` removes the key. */
  set(key: string, value: unknown): Promise<void>;
}

export type RaceResult<Branches extends Record<string, () => unknown>> = {
  [Name in keyof Branches]: { winner: Name; value: Awaited<ReturnType<Branches[Name]>> };
}[keyof Branches];

/**
 * What a skill's `run` works with. `run` starts from the top after every crash and every long wait, and gets recorded
 * results back at once. So keep side effects inside steps, and give each step and wait a name of its own.
 */
export interface Context {
  readonly taskId: string;
  readonly contextId: string;
  readonly caller: Caller;
  /** The message that started the task. */
  readonly message: Message;
  /** That message's text parts, joined by line breaks. */
  readonly text: string;
  /** The `metadata` of the request that carried it. */
  readonly metadata: JsonObject;
  /** The media types that the caller accepts. Empty means any. */
  readonly acceptedOutputModes: string[];
  /** The URIs of the agent's extensions that the caller asked for. */
  readonly extensions: string[];
  /**
   * Logs with the task's and the trace's ids, and not again on replay.
   *
   * @example
   * ctx.log.info("Order loaded", { orderId });
   */
  readonly log: TaskLog;
  /** Aborts when this run is over. Its `reason` says why, and `reason.taskEnded` whether no other run will follow. */
  readonly signal: AbortSignal;
  readonly conversation: Conversation;
  /** Reads and writes files of any size, by streaming. */
  readonly files: Files;

  /**
   * Runs `fn` until one attempt succeeds, and records its result. A finished step never runs again.
   *
   * @example
   * const order = await ctx.step("load order", ({ signal }) => orders.get(id, { signal }));
   */
  step<Result>(name: string, fn: (step: Step) => Result, options?: StepOptions): Promise<Awaited<Result>>;

  /**
   * Runs `fn` for each item as a step, named by the item's index, and gives the results in the items' order. The items
   * must be the same on replay, so take them from the input or from a step.
   *
   * @example
   * const summaries = await ctx.map("summarise", documents, (document) => summarise(document), { concurrency: 20 });
   */
  map: MapMethod;

  /** Prefixes the names of the steps and waits in `fn`. Unlike a step's, its body runs again on replay. */
  scope<Result>(name: string, fn: () => Result): Promise<Awaited<Result>>;

  /**
   * Runs each branch as a scope, and records which one settles first. The others' waits close and their steps abort.
   *
   * @example
   * const { winner } = await ctx.race("first", {
   *   reply: () => ctx.ask("reply", "Shall I go on?"),
   *   silence: () => ctx.sleep("one day", "1d"),
   * });
   */
  race<Branches extends Record<string, () => unknown>>(name: string, branches: Branches): Promise<RaceResult<Branches>>;

  /** Asks the caller. An answer that does not fit `schema` is refused, and the question stays open. */
  ask<Data>(name: string, question: Content, options: WaitOptions & { schema: z.ZodType<Data> }): Promise<Answer<Data>>;
  ask(name: string, question: Content, options?: WaitOptions): Promise<Answer>;

  /** Tells the caller that credentials are needed, and waits for the caller's next message. */
  requireAuth(name: string, instructions: Content, options?: WaitOptions): Promise<Answer>;

  /** Asks an operator. The caller never sees `prompt`. `schema` describes the `data` that comes with a yes. */
  approval<Data>(
    name: string,
    prompt: string,
    options: ApprovalOptions & { schema: z.ZodType<Data> },
  ): Promise<Decision<Data | undefined>>;
  approval(name: string, prompt: string, options?: ApprovalOptions): Promise<Decision>;

  /**
   * Sends another agent a task, and waits for its result. After a crash it finds the same task again. It throws a
   * `CallError` if that does not complete.
   *
   * @example
   * const { text } = await ctx.call("translate", { skill: "translate" }, summary, { stream: true, timeout: "5m" });
   */
  call: CallMethod;

  /**
   * Makes a URL for an outside job to call back. A body that does not fit `schema` is refused. `timeout` counts from now.
   *
   * @example
   * const done = await ctx.callback("rendered", { schema: z.object({ file: z.url() }), timeout: "2d" });
   * await ctx.step("start render", () => farm.render(scene, { notify: done.url }));
   * const { file } = await done.wait();
   */
  callback<Body>(name: string, options: WaitOptions & { schema: z.ZodType<Body> }): Promise<Callback<Body>>;
  callback(name: string, options?: WaitOptions): Promise<Callback>;

  /** Waits for a duration or until a date. */
  sleep(name: string, until: Duration | Date): Promise<void>;

  /** Takes the oldest unread message from the task's inbox, or waits for one. The agent needs `inbox: true`. */
  receive(name: string, options?: WaitOptions): Promise<Answer>;

  /** The notes that operators have left so far, oldest first. */
  notes(): Promise<OperatorNote[]>;

  /** The tasks that a message names in `referenceTaskIds`, as far as they are the caller's. Default: `ctx.message`. */
  referencedTasks(message?: Message): Promise<Task[]>;

  /** Gives the writer of the artifact with this name. What a failed attempt wrote is withdrawn. */
  artifact(name: string, options?: ArtifactOptions): ArtifactWriter;

  /** Shows the caller what the task is doing. The latest message stands. */
  progress(text: Content, amount?: { done?: number; total?: number }): void;

  /**
   * Adds to the task's totals, which its caller reads in `metadata.longhaul.usage`. Inside a step, the amounts count if
   * and when the step succeeds.
   *
   * @example
   * await ctx.addUsage({ inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens });
   */
  addUsage(amounts: Record<string, number | undefined>): Promise<void>;

  /** Completes the task with a status message, and no `result`. */
  complete(content: Content): Promise<never>;

  /** Completes the task with a message. A blocking send gets that message in place of a task. */
  reply(content: Content): Promise<never>;

  /** Ends the task as rejected: the agent will not do it. */
  reject(reason: Content): Promise<never>;

  /** Ends the task as canceled, as when the caller has called it off in an answer. */
  cancel(reason: Content): Promise<never>;

  /** The time at which the latest step or wait ended, so the same on replay. Inside a step, the present time. */
  now(): Date;
  /** A number from 0 up to 1 that is the same on replay. */
  random(): number;
  /** A UUID that is the same on replay. */
  uuid(): string;
}
