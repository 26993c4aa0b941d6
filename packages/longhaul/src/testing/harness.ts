import { randomUUID } from "node:crypto";
import {
  type Agent,
  type Caller,
  type Content,
  type Duration,
  durationSchema,
  type FileOptions,
  isAgent,
} from "@longhaul/agent";
import type { Identity } from "@longhaul/auth";
import { ANONYMOUS, type Call, noteRequestSchema, Operations, resumeRequestSchema } from "@longhaul/operations";
import { createLogger, filterErrors, type Logger, readSettings } from "@longhaul/platform";
import {
  describeIssues,
  type Json,
  type JsonObject,
  jsonSchema,
  type Part,
  sendMessageRequestSchema,
} from "@longhaul/protocol";
import { startWorker, type Worker } from "@longhaul/worker";
import type { z } from "zod";
import type { CrashMoment } from "./crashes.ts";
import { download, upload } from "./files.ts";
import { openSandbox } from "./sandbox.ts";
import { readTestTask, type TestTask } from "./test-task.ts";
import { World } from "./world.ts";

/** Longer than any skip, and any stay at a breakpoint, so that the one worker never counts as dead. */
const LEASE_MS: number = 20 * 365 * 24 * 60 * 60 * 1000;
/** A harness serves no HTTP, so its callback URLs name a host that cannot exist. */
const NO_GATEWAY = "http://longhaul.invalid";
const SLOTS = 100;
const OPERATOR = { caller: { ...ANONYMOUS, subject: "operator" } };

export interface HarnessOptions {
  /** Default: `REDIS_URL`, or else a Redis that lives as long as the harness. */
  redisUrl?: string;
  /** A pino logger for the engine's logs. Default: none. */
  log?: Logger;
}

interface TestSendOptions {
  /** Default: the first agent. */
  agent?: string;
  skill?: string;
  contextId?: string;
  referenceTaskIds?: string[];
  /** Becomes `ctx.metadata`. */
  metadata?: JsonObject;
  extensions?: string[];
  /** Default: `anonymous`, who may do anything. A caller that is given is held to its roles and scopes. */
  caller?: Partial<Caller>;
}

type TaskRef = Pick<TestTask, "id">;

interface Note {
  note?: string;
}

interface Verdict extends Note {
  data?: Json;
  /** The approval's name. Default: the oldest. */
  waitId?: string;
}

/**
 * Plays the caller, the operator and the clock. Each method but `start` resolves once everything has settled: every
 * task has ended, or can do nothing more by itself. What Longhaul refuses, it rejects with the reason.
 */
export interface Harness {
  /** Makes a task. Give a skill's input as `{ data }`. */
  send(content: Content, options?: TestSendOptions): Promise<TestTask>;
  /** Makes a task and does not wait, so that a test can act while a step runs. */
  start(content: Content, options?: TestSendOptions): Promise<TestTask>;
  /** Answers the named question, else the oldest. With none open, the message goes to the inbox. */
  answer(task: TaskRef, content: Content, options?: { questionId?: string }): Promise<TestTask>;
  /** Posts to the URL of a `ctx.callback`, as the outside job would. Gives the task that it belongs to. */
  callBack(url: string, body?: Json): Promise<TestTask>;
  /** Uploads a file as `caller`, and gives the part to send. */
  upload(content: string | Uint8Array | Blob, options?: FileOptions & Pick<TestSendOptions, "caller">): Promise<Part>;
  /** The bytes of a part, whether it has a link or holds them itself. It also takes an artifact that is one part. */
  download(file: Part | TestTask["artifacts"][string] | undefined): Promise<Buffer>;
  approve(task: TaskRef, verdict?: Verdict): Promise<TestTask>;
  decline(task: TaskRef, verdict?: Verdict): Promise<TestTask>;
  pause(task: TaskRef, options?: Note): Promise<TestTask>;
  resume(task: TaskRef, options?: Note & { data?: Json }): Promise<TestTask>;
  cancel(task: TaskRef, options?: Note): Promise<TestTask>;
  /** Gives the new task. */
  rerun(task: TaskRef, options?: Note): Promise<TestTask>;
  read(task: TaskRef): Promise<TestTask>;
  /** Moves the clock forward. Sleeps, waits' timeouts and deadlines end in their order. */
  skip(duration: Duration): Promise<void>;
  /** Crashes the next run that ends this step, given by its full name. Another run takes over at once. */
  crashAt(step: string, moment: CrashMoment): void;
  /** Replaces the worker with one that runs these agents. */
  deploy(agents: Agent | Agent[]): Promise<void>;
  /** Removes all that the harness made. Rejects if a crash that was asked for never happened. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

/**
 * Runs agents on the real engine and a real Redis, apart from every other harness.
 *
 * @example
 * await using harness = await startHarness(greeter);
 * const asked = await harness.send("Hello");
 * const done = await harness.answer(asked, "Ada");
 * expect(done.result).toBe("Hello, Ada!");
 */
export async function startHarness(agents: Agent | Agent[], options: HarnessOptions = {}): Promise<Harness> {
  const { redisUrl } = options;
  const log = filterErrors(options.log ?? createLogger({ level: "silent" }), { logErrorMessages: true, debug: false });
  const { store, remove } = await openSandbox(readSettings({ options: { redisUrl } }), log);
  const world = new World(store);
  const operations = new Operations({ store, log });
  const { operator } = operations;
  let worker: Worker | undefined;
  let closing: Promise<void> | undefined;

  async function deploy(given: Agent | Agent[]): Promise<void> {
    const list = [given].flat();
    if (!list.every(isAgent))
      throw new TypeError("A harness needs what defineAgent returns, or a list of such agents.");
    const next = list.map((agent) => ({ ...agent, leaseMs: LEASE_MS }));
    await worker?.stop(0);
    worker = await startWorker({ store, agents: next, concurrency: SLOTS, log, debug: false });
    world.agents = next;
    await world.settle();
  }

  async function post(
    content: Content,
    { agent = world.agents[0]?.manifest.name, caller, extensions = [], metadata }: TestSendOptions,
    fields: object,
  ): Promise<TaskRef> {
    const parts = typeof content === "string" ? [{ text: content }] : [content].flat();
    const message = { messageId: randomUUID(), role: "ROLE_USER", parts, ...fields };
    const request = asSent(sendMessageRequestSchema, { message, metadata, configuration: { returnImmediately: true } });
    const [protocolVersion = "1.0"] = (await operations.agent(agent)).protocolVersions;
    const call: Call = {
      agent,
      caller: identityOf(caller),
      extensions,
      protocolVersion,
      signal: new AbortController().signal,
    };
    const response = await operations.sendMessage(call, request);
    if ("task" in response) return response.task;
    throw new Error("A send that returns at once gives a task.");
  }

  function create(content: Content, options: TestSendOptions = {}): Promise<TaskRef> {
    const { skill, contextId, referenceTaskIds } = options;
    return post(content, options, { contextId, referenceTaskIds, metadata: skill && { skill } });
  }

  async function settled(action: TaskRef | Promise<TaskRef>): Promise<TestTask> {
    const { id } = await action;
    await world.settle();
    return readTestTask(store, id);
  }

  const noted =
    (action: "pause" | "cancel" | "rerun") =>
    async ({ id }: TaskRef, body: Note = {}): Promise<TestTask> =>
      settled(operator[action](OPERATOR, id, asSent(noteRequestSchema, body)));

  const resume = async ({ id }: TaskRef, body: Verdict & { approved?: boolean } = {}): Promise<TestTask> =>
    settled(operator.resume(OPERATOR, id, asSent(resumeRequestSchema, body)));

  function close(): Promise<void> {
    closing ??= (async () => {
      world.end();
      await Promise.resolve(worker?.stop(0)).finally(remove);
      world.crashes.requireAllHappened();
    })();
    return closing;
  }

  await store.registry.publishAddress(NO_GATEWAY);
  await deploy(agents).catch(async (error: unknown) => {
    await close();
    throw error;
  });

  return {
    send: (content, options) => settled(create(content, options)),
    start: async (content, options) => readTestTask(store, (await create(content, options)).id),
    async answer({ id }, content, { questionId } = {}): Promise<TestTask> {
      const { agent, owner } = await operator.getTask(OPERATOR, id);
      const [first] = await store.tasks.journal(id, 0, 1);
      const { extensions, roles = [], scopes = [] } = first?.type === "request" ? first.request : {};
      const fields = { taskId: id, metadata: questionId && { longhaul: { questionId } } };
      return settled(post(content, { agent, caller: { ...owner, roles, scopes }, extensions }, fields));
    },
    async callBack(url, body = null): Promise<TestTask> {
      const [taskId = "", token = ""] = url.split("/").slice(-2);
      await operations.postCallback({ taskId, token }, async () => asSent(jsonSchema, body));
      return settled({ id: taskId });
    },
    upload: (content, { caller, ...label } = {}) =>
      upload(operations, { caller: identityOf(caller), rootUrl: NO_GATEWAY }, content, label),
    download: (file) => download(operations, file),
    approve: (task, verdict) => resume(task, { ...verdict, approved: true }),
    decline: (task, verdict) => resume(task, { ...verdict, approved: false }),
    pause: noted("pause"),
    resume,
    cancel: noted("cancel"),
    rerun: noted("rerun"),
    read: settled,
    skip: async (duration) => world.skip(asSent(durationSchema, duration)),
    crashAt: (step, moment) => world.crashes.plan(step, moment),
    deploy,
    close,
    [Symbol.asyncDispose]: close,
  };
}

function identityOf(caller: Partial<Caller> | undefined): Identity {
  if (!caller || caller.subject === ANONYMOUS.subject) return { ...ANONYMOUS, ...caller };
  return { ...ANONYMOUS, method: "app", subject: "app:test", ...caller };
}

/** Takes a value through JSON and its schema, as the wire would. */
function asSent<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(JSON.parse(JSON.stringify(value ?? null)));
  if (result.success) return result.data;
  throw new TypeError(`Longhaul would refuse this: ${describeIssues(result.error)}`);
}
