import { setTimeout as delay } from "node:timers/promises";
import type { StreamResponse, Task } from "../../packages/protocol/src/index.ts";
import { userMessage } from "../../test/support/rpc.ts";
import { now } from "../time.ts";
import { DOORS, type DoorName } from "./doors.ts";
import type { Scenario } from "./mix.ts";
import { follow } from "./reader.ts";
import type { Receiver } from "./receiver.ts";
import { Responder } from "./responder.ts";
import { type Frame, fromEvent, fromTask, isTerminal, type Seen } from "./seen.ts";
import { Refusal, type Transport } from "./transport.ts";

const NOT_CANCELABLE = -32002;
/** What a task that has ended says to a subscription, an answer and an approval. */
const HAS_ENDED = [-32004, 400];

const tolerate =
  (...codes: number[]) =>
  (error: unknown): void => {
    if (!(error instanceof Refusal && codes.includes(error.code))) throw error;
  };

export interface CallerParts {
  transport: Transport;
  /** For a scenario with a webhook. */
  receiver?: Receiver;
  /** Parks the task: its answers are held back until this resolves. */
  answersAfter?: Promise<void>;
}

/** Sees one task through, and notes all that it is told. It judges nothing. */
export class Caller {
  readonly seen: Seen;
  readonly #scenario: Scenario;
  readonly #parts: CallerParts;
  readonly #request: { message: object; configuration: object };
  /** What goes on beside the reading. */
  readonly #sidelines: Promise<void>[] = [];
  #responding: Promise<void> = Promise.resolve();
  #responder: Responder | undefined;

  constructor(scenario: Scenario, parts: CallerParts) {
    const { plan, webhook } = scenario;
    const deliveries: Frame[] | undefined = webhook ? [] : undefined;
    this.#scenario = scenario;
    this.#parts = parts;
    this.seen = {
      plan,
      sentAt: now(),
      taskIds: [],
      readings: [],
      errors: [],
      deliveries,
      isParked: Boolean(parts.answersAfter),
    };
    const taskPushNotificationConfig = deliveries && { url: parts.receiver?.urlFor(plan.label, deliveries) };
    this.#request = { message: userMessage(JSON.stringify(plan)), configuration: { taskPushNotificationConfig } };
  }

  /** Resolves when the task has ended, or the transport has given up. */
  async run(): Promise<void> {
    const { send, repeats } = this.#scenario;
    if (repeats) this.#beside(this.#send("immediate"));
    await this.#noting(this.#sendAndFollow(send));
    if (repeats) this.#beside(this.#send("immediate"));
    // Each may start another.
    for (const sideline of this.#sidelines) await sideline;
  }

  cancel({ whileCalm }: { whileCalm: boolean }): void {
    const params = { id: this.seen.taskIds[0] };
    this.seen.cancel = { whileCalm };
    const onAnswer = (task: Task): void => {
      this.seen.cancel = { whileCalm, answeredAt: now(), state: fromTask(task).state };
    };
    const answer = this.#parts.transport.call("CancelTask", params, { "Idempotency-Key": "cancel" });
    this.#beside(answer.then(onAnswer, tolerate(NOT_CANCELABLE)));
  }

  async #sendAndFollow(send: Scenario["send"]): Promise<void> {
    const { transport } = this.#parts;
    const frames = this.#newReading("caller");
    if (this.#scenario.door) await this.#sendThrough(this.#scenario.door);
    else if (send !== "streaming") await this.#send(send);
    else {
      await transport.stream(
        () => ({ method: "SendStreamingMessage", params: this.#request, cursor: frames.at(-1)?.id }),
        (id, event) => {
          frames.push(fromEvent(id, event));
          if ("task" in event) this.#accepted(event.task.id);
          this.#onEvent(event);
        },
      );
    }
    const [taskId = ""] = this.seen.taskIds;
    if (!isTerminal(frames.at(-1)))
      await follow(transport, { taskId, frames, onEvent: (event) => this.#onEvent(event) });
    this.seen.endedAt = now();
  }

  async #send(mode: "immediate" | "blocking"): Promise<void> {
    const configuration = { ...this.#request.configuration, returnImmediately: mode === "immediate" };
    const params = { ...this.#request, configuration };
    const { task }: { task: Task } = await this.#parts.transport.call("SendMessage", params, { Prefer: "wait=1" });
    this.#newReading(`${mode} send`).push(fromTask(task));
    this.#accepted(task.id);
  }

  /** Resolves once the task is accepted. The door's caller reads on beside the others. */
  #sendThrough(door: DoorName): Promise<void> {
    return new Promise((resolve, reject) => {
      const reading = DOORS[door](this.#parts.transport, this.seen.plan, (taskId) => {
        if (!this.seen.taskIds.includes(taskId)) this.#accepted(taskId);
        resolve();
      });
      reading.catch(reject);
      this.#beside(reading.then((texts) => void Object.assign(this.seen, { shown: { door, texts } })));
    });
  }

  #accepted(taskId: string): void {
    if (this.seen.taskIds.push(taskId) > 1) return;
    const { watchAfterMs, cancelAfterMs } = this.#scenario;
    const { transport } = this.#parts;
    this.#responder = new Responder(transport, taskId);
    if (cancelAfterMs !== undefined) this.#beside(delay(cancelAfterMs).then(() => this.cancel({ whileCalm: false })));
    if (watchAfterMs === undefined) return;
    const watch = (): Promise<void> =>
      follow(transport, { taskId, frames: this.#newReading("watcher"), fromSnapshot: true });
    this.#beside(
      delay(watchAfterMs)
        .then(watch)
        .catch(tolerate(...HAS_ENDED)),
    );
  }

  #onEvent(event: StreamResponse): void {
    const status = "task" in event ? event.task.status : "statusUpdate" in event && event.statusUpdate.status;
    if (!status || !Responder.isWait(status)) return;
    const { answerAfterMs } = this.#scenario;
    this.#responding = Promise.all([this.#responding, this.#parts.answersAfter, answerAfterMs && delay(answerAfterMs)])
      .then(() => this.#responder?.respond(status))
      .catch((error) => tolerate(...(this.seen.cancel ? HAS_ENDED : []))(error));
    this.#beside(this.#responding);
  }

  #newReading(reader: string): Frame[] {
    const frames: Frame[] = [];
    this.seen.readings.push({ reader, frames });
    return frames;
  }

  #beside(work: Promise<void>): void {
    this.#sidelines.push(this.#noting(work));
  }

  #noting(work: Promise<void>): Promise<void> {
    return work.catch((error) => noteError(this.seen, error));
  }
}

/** Being given up on is no error: the checker finds that the task has not ended. */
export function noteError(seen: Seen, error: unknown): void {
  if (!(error instanceof Error && error.name === "AbortError")) seen.errors.push(String(error));
}
