import type { TaskStatus } from "../../packages/protocol/src/index.ts";
import { userMessage } from "../../test/support/rpc.ts";
import { answerTo, approvalOf } from "../agent/plan.ts";
import type { Transport } from "./transport.ts";

/**
 * Answers one task's questions and approvals. No answer says what it is for, and each is sent again just before the
 * next, when only its being a repeat keeps it from answering the wrong one.
 */
export class Responder {
  readonly #transport: Transport;
  readonly #taskId: string;
  #approvals = 0;
  #previous: (() => Promise<unknown>) | undefined;

  constructor(transport: Transport, taskId: string) {
    this.#transport = transport;
    this.#taskId = taskId;
  }

  static isWait({ state, message }: TaskStatus): boolean {
    return state === "TASK_STATE_INPUT_REQUIRED" || Object(message?.metadata?.longhaul).reason === "approval";
  }

  async respond(wait: TaskStatus): Promise<void> {
    await this.#previous?.();
    this.#previous = wait.state === "TASK_STATE_INPUT_REQUIRED" ? this.#answer(wait) : await this.#approval();
    await this.#previous();
  }

  #answer({ message: question }: TaskStatus): () => Promise<unknown> {
    const message = userMessage(answerTo(question?.parts[0]?.text ?? ""), { taskId: this.#taskId });
    return () => this.#transport.call("SendMessage", { message, configuration: { returnImmediately: true } });
  }

  async #approval(): Promise<() => Promise<unknown>> {
    const path = `/admin/tasks/${this.#taskId}`;
    // Only an operator sees the prompt.
    const { waits } = await this.#transport.get(path);
    const nth = ++this.#approvals;
    const decision = { approved: true, note: approvalOf(waits[0]?.prompt[0].text) };
    return () => this.#transport.post(`${path}/resume`, decision, { "Idempotency-Key": `${nth}` });
  }
}
