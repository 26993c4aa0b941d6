import type { JsonObject } from "@longhaul/protocol";
import type { z } from "zod";
import type { Context } from "./context.ts";
import type { Duration } from "./duration.ts";
import type { NotifyOptions } from "./notify.ts";
import type { EventTriggerOptions } from "./outside-events.ts";
import type { RetryOptions } from "./retry.ts";
import type { ScheduleOptions } from "./schedules/options.ts";
import type { StepLimit } from "./step-limit.ts";

/** The task that a clean-up is for. */
export interface EndedTask<Input = unknown> {
  taskId: string;
  input: Input;
  /** Why it failed or was rejected, or the note of the operator who canceled it. It may be empty. */
  reason: string;
  /** The results of its finished steps, by full name, in the order in which they finished. */
  steps: ReadonlyMap<string, unknown>;
  /** The key that a step had. A step that was cut off may have had its effect, and this is how to find that. */
  idempotencyKey(step: string): string;
}

export interface Skill<Input = unknown> {
  description: string;
  /** The name that people read on the card. Default: the skill's key. */
  name?: string;
  tags?: string[];
  examples?: string[];
  /** Checked against the message's data part, or a text part that holds JSON, before the task is queued. */
  input?: z.ZodType<Input>;
  /** Checked against what `run` returns. */
  output?: z.ZodType;
  /** In place of the agent's media types. */
  inputModes?: string[];
  outputModes?: string[];
  /** The scopes that a caller needs, beside the agent's, to start the skill or to answer it. */
  scopes?: string[];
  /** List the skill on the extended card only. */
  extended?: boolean;
  /** In place of the agent's deadline. */
  deadline?: Duration;
  /**
   * For this long, the same caller gets the same result for the same input with no run. Each version of the agent has
   * its own results. Failures are never cached, nor is a result that a person's answer or approval went into.
   */
  cache?: { ttl: Duration };
  /** Starts the skill by the clock, as in `{ cron: "0 2 * * *", timeZone: "Europe/Berlin" }`. */
  schedule?: ScheduleOptions;
  /** Start a task for each outside event of a type. The event's data is the input. */
  on?: EventTriggerOptions;
  /** What it returns becomes the artifact `result`: a string as text, anything else as data. */
  run(ctx: Context, input: Input): unknown;
  /**
   * Runs as a durable task of its own once a task that had started is canceled. Operators can rerun it if it fails. It
   * gets the input and steps since the latest `ctx.restart`, and cannot restart itself.
   */
  onCancel?(ctx: Context, canceled: EndedTask<Input>): unknown;
  /** The same, for a task that has failed. Such a task cannot be rerun. */
  onFailure?(ctx: Context, failed: EndedTask<Input>): unknown;
  /** The same, for a task that `run` has ended with `ctx.reject`. */
  onReject?(ctx: Context, rejected: EndedTask<Input>): unknown;
}

export interface AgentDefinition<Inputs = Record<string, unknown>> {
  /** The agent is served at `/agents/{name}`. Letters, digits, `-` and `_`. */
  name: string;
  /** The name that people read on the card. Default: `name`. */
  title?: string;
  description: string;
  /**
   * A semantic version. A task stays with the major version that started it. Default `1.0.0`. A `ctx.restart` moves the
   * task to the newest version that has its skill.
   */
  version?: string;
  skills: { [Id in keyof Inputs]: Skill<Inputs[Id]> };
  /** The skill for a message that names none in `metadata.skill`. Not needed with only one skill. */
  defaultSkill?: NoInfer<keyof Inputs & string>;

  /** The default for the agent's steps. */
  retry?: RetryOptions;
  /** A task that is unfinished this long after it was sent fails. Waiting counts. */
  deadline?: Duration;
  /** How long its finished tasks are kept, in place of `LONGHAUL_RETENTION`. It applies to tasks that are sent from now on. */
  retention?: Duration;
  /** How long its tasks wait for a frozen worker. It may also block its event loop this long. Default and least: 6 s. */
  lease?: Duration;
  /**
   * What a task does when changed code is about to start a new step and has not reached some finished ones, as after a
   * rename. With `pause` it waits for an operator. Default: `warn`, which runs the step.
   */
  onDrift?: "warn" | "pause";
  /** Accept messages while a task works, for `ctx.receive`. */
  inbox?: boolean;
  /** Run the tasks of one context one at a time, in the order in which they were sent. */
  serial?: boolean;
  /** Treat a message with the same id and content as a retry of the same request. Default true. */
  dedupe?: boolean;
  /** Refuse an A2A 0.3 message that has no `messageId`, or a part with no `kind`. */
  strict?: boolean;
  /** The scopes that a caller needs for anything that it asks of the agent. */
  scopes?: string[];
  /** How people are told of its approvals, where `ctx.approval` does not say. */
  approvals?: NotifyOptions;
  /** Let operators approve tasks that they sent themselves. */
  selfApproval?: boolean;
  /** The agent's share of the calls that name only a skill, against the other agents that have it. Default 100. */
  weight?: number;
  /** The most tasks that may run at once, over all workers. Waiting tasks do not count. */
  maxConcurrentTasks?: number;
  /** A limit for each caller. `burstCapacity` defaults to `requestsPerMinute`. */
  rateLimit?: { requestsPerMinute: number; burstCapacity?: number };
  /** Limits that steps name in their `limit` option, such as `{ search: { rate: 100, per: "1m" } }`. */
  limits?: Record<string, StepLimit>;

  /** The media types that the agent accepts and produces, such as `image/*`. Default: any. */
  inputModes?: string[];
  outputModes?: string[];
  /** Default: both. */
  protocolVersions?: ("1.0" | "0.3")[];
  /** The A2A extensions that the agent itself implements. */
  extensions?: { uri: string; description?: string; required?: boolean; params?: JsonObject }[];
  provider?: { organization: string; url: string };
  documentationUrl?: string;
  iconUrl?: string;
  /** Declared on the card, and watched by the alert rules. `availability` is a fraction, such as 0.999. */
  serviceLevel?: { availability?: number; latency?: Duration };
  /** Shown on the card. */
  metadata?: JsonObject;
}
