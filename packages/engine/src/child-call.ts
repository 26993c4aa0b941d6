import {
  CallError,
  type CallErrorCode,
  type CallOptions,
  type CallResult,
  type Content,
  type Step,
  StepError,
  textOf,
} from "@longhaul/agent";
import { isJsonObject, type Message, type Part, type RetryManifest, type Task } from "@longhaul/protocol";
import {
  abandonChild,
  addChild,
  asksCaller,
  type Child,
  type Delivery,
  digest,
  forgetChild,
  type Target,
  withdrawRelayed,
} from "@longhaul/task";
import type { z } from "zod";
import { type ChildOutput, readCallResult } from "./call-result.ts";
import { toParts } from "./content.ts";
import { Fault, quote } from "./fault.ts";
import type { Frame } from "./frame.ts";
import type { CallPlan } from "./host.ts";
import { Lifetime } from "./lifetime.ts";
import type { Edit } from "./outbox.ts";
import { parseOnce } from "./parsing.ts";
import type { Replay } from "./replay.ts";
import { changedKind } from "./waits.ts";

export interface CallRequest extends Pick<CallOptions, "stream" | "contextId" | "answer"> {
  /** The call's full name. */
  name: string;
  /** The same, with a suffix for a fallback. The names of its steps and waits start with it. */
  id: string;
  target: Target;
  parts: Part[];
  timeoutMs?: number;
  schema?: z.ZodType;
}

const OVERSIZED = "sent more than 16 MiB. It should send large output as a URL part.";

/** An answer may have taken a person days, so it is sent again until the call itself ends. */
const ANSWER_RETRY = { attempts: 1000, timeoutAttempts: 1000, maxDelayMs: 120_000 };

/** One call to one target, made of ordinary steps and waits: choose, send, then wait for each report of the child. */
export class ChildCall {
  readonly #replay: Replay;
  readonly #frame: Frame;
  readonly #request: CallRequest;
  readonly #key: string;
  #agent: string | undefined;
  #streamed: string[] = [];

  constructor(replay: Replay, frame: Frame, request: CallRequest) {
    this.#replay = replay;
    this.#frame = frame;
    this.#request = request;
    // A child of an earlier generation may still report, under the same name.
    const { generation } = replay.head;
    this.#key = generation ? digest(request.id, String(generation.restarts)) : digest(request.id);
  }

  async run(): Promise<CallResult<unknown>> {
    const { top, outbox } = this.#replay;
    const { id } = this.#request;
    const abandon: Edit = (change) => abandonChild(change, this.#key);
    // A branch that loses a race abandons its child. When the whole run ends, the child goes on for the next run.
    const stopWatching = this.#frame.lifetime.onEnd(() => top.lifetime.ended || outbox.push(abandon));
    try {
      const result = await this.#converse();
      await this.#step(
        this.#frame,
        `${id}#done`,
        (edits) => void edits.push((change) => forgetChild(change, this.#key)),
      );
      return result;
    } catch (error) {
      if (error instanceof Fault) throw error;
      // As a step, so that a replay does not withdraw again what a fallback has streamed since.
      await this.#step(this.#frame, `${id}#failed`, (edits) => {
        edits.push(abandon, (change) => withdrawRelayed(change, this.#request.name, this.#streamed));
      });
      throw error;
    } finally {
      stopWatching();
    }
  }

  async #converse(): Promise<CallResult<unknown>> {
    const { id, parts, contextId, timeoutMs } = this.#request;
    const plan = await this.#plan();
    const expiresAt = timeoutMs === undefined ? undefined : this.#replay.journal.now + timeoutMs;

    const first: Message = { messageId: plan.ids.id, role: "ROLE_USER", contextId, parts };
    const sent = await this.#send(this.#frame, `${id}#send`, plan, first, expiresAt);
    if ("expired" in sent) throw this.#timedOut();
    if ("oversized" in sent) throw this.#error("invalid_result", OVERSIZED);
    if ("refusal" in sent) throw this.#error("refused", `would not take the message: ${sent.refusal}`);
    if ("reply" in sent) return this.#result(plan, { contextId: sent.reply.contextId, message: sent.reply });

    let task = "ended" in sent ? sent.ended : await this.#nextReport(1, expiresAt);
    for (let round = 1; asksCaller(task.status.state); round++) {
      // The child can move on by itself, as when its question times out. Then our question closes too.
      const asking = this.#frame.child(`${id}#question${round}`, new Lifetime(this.#frame.lifetime));
      const next = this.#nextReport(round + 1, expiresAt);
      task = await Promise.race([next, this.#answer(asking, plan, task).then(() => next)]).finally(() => {
        asking.lifetime.end("The called agent no longer asks this.");
      });
    }

    const { state, message } = task.status;
    if (state === "TASK_STATE_COMPLETED")
      return this.#result(plan, { taskId: task.id, contextId: task.contextId, artifacts: task.artifacts, message });
    const reason = message ? `: ${textOf(message)}` : ".";
    if (state === "TASK_STATE_REJECTED") throw this.#error("refused", `rejected the task${reason}`);
    throw state === "TASK_STATE_CANCELED"
      ? this.#error("canceled", "canceled the task.")
      : this.#error("failed", `failed${reason}`);
  }

  async #plan(): Promise<CallPlan> {
    const { host } = this.#replay;
    const { name, id, target, contextId, stream } = this.#request;
    const plan = await this.#step(this.#frame, `${id}#route`, async (edits, { signal }): Promise<string> => {
      const { route, ids } = await host.route(target, contextId, signal);
      const child: Child = { key: this.#key, call: name, agent: route.agent };
      if (route.outside) child.outside = { messageId: ids.id, contextId, since: host.now() };
      else child.taskId = ids.id;
      if (stream) child.stream = { cursor: 0, artifactIds: [] };
      edits.push((change) => addChild(change, child));
      return JSON.stringify({ route, ids } satisfies CallPlan);
    }).catch((error) => {
      throw error instanceof StepError ? new CallError("no_agent", error.message, { call: name }) : error;
    });
    const parsed: CallPlan = JSON.parse(plan);
    this.#agent = parsed.route.agent;
    return parsed;
  }

  async #send(
    frame: Frame,
    name: string,
    { route, ids }: CallPlan,
    message: Message,
    expiresAt?: number,
  ): Promise<Delivery> {
    const { head, host, journal } = this.#replay;
    const link = { taskId: head.id, key: this.#key, stream: this.#request.stream ?? false };
    const sending = { parent: head, details: journal.request, link, route, ids, message, expiresAt };
    // The step's result is JSON text. Stored tasks have it in that form, so it must not change.
    const send = async (_: Edit[], { attempt, signal }: Step): Promise<string> =>
      JSON.stringify(await host.send({ ...sending, attempt, signal }));
    const delivery = await this.#step(frame, name, send, message.taskId === undefined ? {} : ANSWER_RETRY).catch(
      (error) => {
        throw error instanceof StepError ? this.#error("unreachable", `could not be reached: ${error.message}`) : error;
      },
    );
    return JSON.parse(delivery);
  }

  async #nextReport(round: number, expiresAt: number | undefined): Promise<Task> {
    const name = `${this.#request.id}#${round}`;
    const outcome = await this.#replay.waits.wait(this.#frame.lifetime, {
      name,
      kind: "call",
      call: this.#request.name,
      child: this.#key,
      expiresAt,
    });
    if (outcome.type === "expired") throw this.#timedOut();
    if (outcome.type !== "child") throw changedKind(name);
    this.#streamed = outcome.streamed ?? [];
    if (outcome.lost !== undefined) throw this.#error("unreachable", `is out of reach: ${outcome.lost}`);
    if (!outcome.task) throw this.#error("invalid_result", OVERSIZED);
    return outcome.task;
  }

  /** Gets the child's question answered, by the executor or by the task's own caller, and sends the answer down. */
  async #answer(frame: Frame, plan: CallPlan, { id: taskId, contextId, status }: Task): Promise<void> {
    const question = status.message ?? {
      messageId: "",
      role: "ROLE_AGENT",
      parts: [{ text: `${this.#agent} needs an answer.` }],
    };
    const about = isJsonObject(question.metadata?.longhaul) ? question.metadata.longhaul : {};
    const schema = isJsonObject(about.schema) ? about.schema : undefined;
    const metadata = about.questionId === undefined ? undefined : { longhaul: { questionId: about.questionId } };
    const kind = status.state === "TASK_STATE_AUTH_REQUIRED" ? "auth" : "question";
    this.#replay.plainWork.watch();
    const own: Content | undefined = await frame.run(() =>
      this.#request.answer?.({ text: textOf(question), message: question, schema }),
    );

    for (let round = 1, prompt = question.parts; ; round++) {
      const name = round === 1 ? frame.path : `${frame.path}#${round}`;
      const outcome =
        own === undefined
          ? await this.#replay.waits.wait(frame.lifetime, { name, kind, prompt, schema, call: this.#request.name })
          : undefined;
      const parts =
        outcome?.type === "answer" ? outcome.message.parts : toParts(own, `The answer to ${quote(name)}`).parts;
      const answer: Message = {
        messageId: digest(plan.ids.id, name),
        role: "ROLE_USER",
        taskId,
        contextId,
        parts,
        metadata,
      };
      const sent = await this.#send(frame, `${name}#answer`, plan, answer);
      if (!("refusal" in sent) || sent.tooLate) return;
      if (own !== undefined) throw this.#error("refused", `would not take the answer: ${sent.refusal}`);
      prompt = [{ text: sent.refusal }, ...question.parts];
    }
  }

  async #result({ route }: CallPlan, output: ChildOutput): Promise<CallResult<unknown>> {
    const { id, name: call, schema } = this.#request;
    const reading = await readCallResult(
      route,
      output,
      schema && ((message) => parseOnce(this.#replay, { name: id, call, source: { message }, schema })),
    );
    if (!reading.ok) throw this.#error("invalid_result", `gave a result that ${reading.problem}.`);
    return reading.value;
  }

  /** The edits that `code` adds are committed together with its result. */
  #step<Result>(
    frame: Frame,
    name: string,
    code: (edits: Edit[], step: Step) => Result | Promise<Result>,
    retry: Partial<RetryManifest> = {},
  ): Promise<Result> {
    const { steps, top, agent } = this.#replay;
    return steps.step(frame, {
      name,
      call: this.#request.name,
      retry: { ...agent.manifest.retry, ...retry },
      code: (step) => code(top.current.attempt?.edits ?? [], step),
    });
  }

  #timedOut(): CallError {
    return this.#error("timed_out", `did not finish within ${this.#request.timeoutMs} ms.`);
  }

  #error(code: CallErrorCode, problem: string): CallError {
    return new CallError(code, `The agent ${this.#agent} ${problem}`, { call: this.#request.name, agent: this.#agent });
  }
}
