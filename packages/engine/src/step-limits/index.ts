import { Fault, quote } from "../fault.ts";
import type { Replay } from "../replay.ts";
import { LimitQueue } from "./limit-queue.ts";
import { bucketSource, placeSource } from "./sources.ts";

/** The agent's named limits, as one run uses them. */
export class StepLimits {
  readonly #replay: Replay;
  readonly #queues: Map<string, LimitQueue> = new Map();

  constructor(replay: Replay) {
    this.#replay = replay;
  }

  /** The queue for the limit that `step` names. */
  get(name: string, step: string): LimitQueue {
    const queue = this.#queues.get(name) ?? this.#open(name, step);
    this.#queues.set(name, queue);
    return queue;
  }

  #open(name: string, step: string): LimitQueue {
    const replay = this.#replay;
    const { limits = {}, name: agent } = replay.agent.manifest;
    const declared = Object.hasOwn(limits, name) ? limits[name] : undefined;
    if (!declared) {
      throw new Fault(
        "agent_misuse",
        `The step ${quote(step)} names the limit ${quote(name)}, which is not in the agent's \`limits\`.`,
      );
    }
    const ref = { of: "steps", agent, name } as const;
    return new LimitQueue(replay, name, (onTurn) =>
      "capacity" in declared
        ? placeSource(replay, { ...ref, ...declared }, onTurn)
        : bucketSource(replay, { ...ref, ...declared }),
    );
  }
}
