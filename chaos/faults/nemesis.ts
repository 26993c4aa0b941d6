import { setTimeout as delay } from "node:timers/promises";
import type { Random } from "../random.ts";
import type { System, SystemOptions } from "../system/system.ts";
import { now } from "../time.ts";
import { BAD_TASK_FAULTS } from "./bad-tasks.ts";
import { POSTGRES_FAULTS, SQLITE_FAULTS } from "./database.ts";
import type { Fault, FaultRecord } from "./fault.ts";
import { NETWORK_FAULTS, POSTGRES_NETWORK_FAULTS } from "./network.ts";
import { POINT_FAULTS } from "./points.ts";
import { PROCESS_FAULTS } from "./processes.ts";
import { CLUSTER_FAULTS, REDIS_FAULTS } from "./redis.ts";

const MOST_AT_ONCE = 3;

export function faultsOf(
  { topology, database, supervisedEnv }: Pick<SystemOptions, "topology" | "database" | "supervisedEnv">,
  only?: string[],
): [kind: string, fault: Fault][] {
  const all = {
    ...PROCESS_FAULTS,
    ...REDIS_FAULTS,
    ...NETWORK_FAULTS,
    ...(supervisedEnv && BAD_TASK_FAULTS),
    ...(topology === "cluster" && CLUSTER_FAULTS),
    ...(database !== "none" && POINT_FAULTS),
    ...(database === "sqlite" && SQLITE_FAULTS),
    ...(database === "postgres" && { ...POSTGRES_FAULTS, ...POSTGRES_NETWORK_FAULTS }),
  };
  const unknown = only?.find((kind) => !Object.hasOwn(all, kind));
  if (unknown !== undefined) {
    throw new Error(
      `There is no fault "${unknown}" on ${topology} with the database ${database}. Choose from: ${Object.keys(all).join(", ")}.`,
    );
  }
  return Object.entries(all).filter(([kind]) => only?.includes(kind) ?? true);
}

/** Deals faults from a shuffled deck, so that every kind comes once before any comes twice. */
export class Nemesis {
  readonly records: FaultRecord[] = [];
  readonly #system: System;
  readonly #random: Random;
  readonly #kinds: [string, Fault][];
  readonly #active: Map<string, Promise<void>> = new Map();
  #deck: [string, Fault][] = [];
  #dealt = 0;
  #failure: Error | undefined;

  constructor(system: System, random: Random, kinds: [string, Fault][]) {
    this.#system = system;
    this.#random = random;
    this.#kinds = kinds;
  }

  get isActive(): boolean {
    return this.#active.size > 0;
  }

  /** Waits until the next fault's target is free. The fault then begins in a moment, while the caller sends tasks. */
  async strike(chosen?: [kind: string, fault: Fault]): Promise<void> {
    if (this.#deck.length === 0) this.#deck = this.#random.shuffled(this.#kinds);
    const [kind, fault] = chosen ?? this.#deck.shift() ?? [];
    if (!kind || !fault) return;
    const random = this.#random.fork(this.#dealt++);
    const { target, task, run } = fault(this.#system, random);
    while (this.#active.has(target) || this.#active.size >= MOST_AT_ONCE) await Promise.race(this.#active.values());
    if (this.#failure) throw this.#failure;

    const work = async (): Promise<void> => {
      await delay(random.between(0, 600));
      const record: FaultRecord = { kind, target, task, from: now(), to: Infinity };
      this.records.push(record);
      try {
        record.hit = await run();
      } catch (cause) {
        this.#failure ??= new Error(`The fault ${kind} on ${target} could not be put right.`, { cause });
      }
      record.to = now();
      this.#active.delete(target);
    };
    this.#active.set(target, work());
  }

  async whenOver(): Promise<void> {
    await Promise.all(this.#active.values());
    if (this.#failure) throw this.#failure;
  }
}
