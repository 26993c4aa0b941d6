import { setTimeout as delay } from "node:timers/promises";
import { userMessage } from "../../test/support/rpc.ts";
import { EVENTS, WAITER_AGENT } from "../agent/triggers.ts";
import { Crowd } from "../clients/crowd.ts";
import type { Transport } from "../clients/transport.ts";
import { percentile, spread } from "../figures.ts";
import { Random } from "../random.ts";
import { type System, startSystem } from "../system/system.ts";
import { now, within } from "../time.ts";
import { whenArchived } from "./archive.ts";
import type { Common } from "./options.ts";

const FEW = 100;
/** After these, as many new tasks take the place of those that were woken. */
const EVENTS_A_ROUND = 25;
const SENDERS = 50;
/** At most two waves are queued at once. */
const TASKS_A_WAVE = 1000;
const PATIENCE_MS = 60_000;
/** Workers poll this often. A pause of up to as long keeps events from falling in step with that. */
const POLL_MS = 100;
const ALLOWED_RATIO = 1.25;

/** Tasks that wait for an event, each on a key of its own. */
class Waiters {
  readonly #system: System;
  readonly #transport: Transport;
  readonly #keys: string[] = [];
  #made = 0;
  #indexes: string[] = [];

  constructor(system: System, transport: Transport) {
    this.#system = system;
    this.#transport = transport;
  }

  /** Resolves once this many wait. */
  async fillTo(count: number): Promise<void> {
    while (this.#keys.length < count) {
      const until = Math.min(count, this.#keys.length + TASKS_A_WAVE);
      const send = async (): Promise<void> => {
        while (this.#keys.length < until) {
          const key = `order-${this.#made++}`;
          if (this.#keys.push(key) % 10_000 === 0) console.log(`Sent ${this.#keys.length} tasks.`);
          const configuration = { returnImmediately: true };
          await this.#transport.call("SendMessage", { message: userMessage(key), configuration });
        }
      };
      await Promise.all(Array.from({ length: SENDERS }, send));
      await this.#whenWaiting(until === count ? count : until - TASKS_A_WAVE);
    }
  }

  /** The time from before an event is sent until the code of its task, a random one, has it. */
  async wakeOne(random: Random): Promise<number> {
    const { ledger } = this.#system;
    const [key] = this.#keys.splice(random.between(0, this.#keys.length - 1), 1);
    let position = ledger.read().length;
    const sentAt = now();
    await this.#transport.post("/events", { type: EVENTS.sent, key });
    let takenAt = Infinity;
    await within(PATIENCE_MS, () => {
      const entries = ledger.read(position);
      position += entries.length;
      takenAt = entries.find((entry) => entry.did === "take" && entry.key === key)?.at ?? Infinity;
      return takenAt < Infinity;
    });
    if (takenAt === Infinity) throw new Error(`The event for ${key} has not reached its task.`);
    return takenAt - sentAt;
  }

  /** By the index in which an event finds its tasks. */
  async #whenWaiting(count: number): Promise<void> {
    const [server] = this.#system.redis.servers;
    for (const end = now() + PATIENCE_MS; now() < end; await delay(50)) {
      if (count <= FEW) this.#indexes = await server?.call("keys", "*:event-waiters");
      const sizes: number[] = await Promise.all(this.#indexes.map((key) => server?.call("zcard", key)));
      if (sizes.reduce((a, b) => a + b, 0) >= count) return;
    }
    throw new Error(`Fewer than ${count} tasks have come to wait.`);
  }
}

/** Times an event's way to its task while few tasks wait for other keys, and while many do. */
export async function runWaiters(options: Common & { tasks: number; rounds: number }): Promise<boolean> {
  if (options.topology !== "single") throw new Error("This measurement runs on a single Redis.");
  const random = new Random(options.seed);
  const system = await startSystem({
    ...options,
    counts: { gateway: 1, fanout: 0, worker: 1 },
    env: { CHAOS_AGENTS: WAITER_AGENT },
  });
  const waiters = new Waiters(system, (await Crowd.of(system, random, WAITER_AGENT)).transport);

  async function measure(count: number, rounds: number): Promise<number[]> {
    const times: number[] = [];
    for (let round = 0; round < rounds; round++) {
      await waiters.fillTo(count);
      if (options.database !== "none" && (await whenArchived(system, [])) > 0) {
        throw new Error("Some waiting tasks have not moved to the database.");
      }
      for (let sent = 0; sent < EVENTS_A_ROUND; sent++) {
        await delay(random.between(0, POLL_MS));
        times.push(await waiters.wakeOne(random));
      }
    }
    return times;
  }

  // The first rounds would pay for compiling the code.
  await measure(FEW, 2);
  const medians: number[] = [];
  for (const count of [FEW, options.tasks]) {
    const times = await measure(count, options.rounds);
    console.log(`From an event's send until its task has it, with ${count} tasks waiting: ${spread(times)}`);
    medians.push(percentile(times, 0.5));
  }
  const [few = 0, many = Infinity] = medians;
  return many <= few * ALLOWED_RATIO;
}
