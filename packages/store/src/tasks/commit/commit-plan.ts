import { BAND } from "../bands.ts";
import { RECEIPT_LIFETIME_MS, type Receipt, receiptField } from "../receipts.ts";

/** The arguments of one Redis command must fit on Lua's stack. */
const BATCH = 1000;

export interface Semaphore {
  key: string;
  capacity: number;
}

/** A job as BullMQ stores it. */
export interface PlannedJob {
  id: string;
  keys: [job: string, wait: string, marker: string];
  fields: Record<string, string | number>;
}

/** One change's share of the keys and arguments of `commit.lua`. */
export interface PlannedCommit {
  plan: object;
  keys: string[];
  args: string[];
}

interface Header {
  writer: string;
  kind: "run" | "update";
  number: number;
  after: number;
  expected: string;
  revision: string | undefined;
  task: string;
  checkAt: number;
  before?: number;
}

/** Collects the keys and arguments of `commit.lua`, whose header describes them. */
export class CommitPlan {
  readonly #keys: string[];
  #events: [log: number, channel: number, count: number] | undefined;
  readonly #commands: [name: string, key: number, argumentCount: number][] = [];
  readonly #arguments: string[] = [];
  readonly #enter: [key: number, capacity: number][] = [];
  readonly #leave: [key: number, capacity: number][] = [];
  readonly #room: [key: number, most: number, from: number, to: number][] = [];
  readonly #due: string;
  #receipt: [key: number, field: string, fingerprint: string] | undefined;
  #job: PlannedJob | undefined;
  readonly #strings: string[] = [];
  readonly #fresh: string[] = [];
  #hasDue = false;
  #wakesWaiters: true | undefined;

  constructor(commits: string, due: string) {
    this.#keys = [commits];
    this.#due = due;
  }

  /** Call it before any command, since the events are the first arguments. Each is JSON. */
  publish(log: string, channel: string, events: string[]): void {
    this.#events = [this.#indexOf(log), this.#indexOf(channel), events.length];
    for (const event of events) this.#arguments.push(event);
  }

  /** Whether the commit makes something due at once. */
  get hasDue(): boolean {
    return this.#hasDue;
  }

  command(name: string, key: string, ...args: (string | number)[]): void {
    // Redis would refuse the command only after it had run those before it.
    if (args.some(Number.isNaN)) throw new Error(`A commit cannot run ${name} on ${key} with NaN.`);
    this.#commands.push([name, this.#indexOf(key), args.length]);
    for (const argument of args) this.#arguments.push(String(argument));
  }

  /** All strings are set by one command, which comes last. */
  set(key: string, value: string): void {
    this.#strings.push(this.name(key), value);
  }

  /** Saves a command for each of these keys that the commit writes, if none of them exists. */
  expectAbsent(...keys: string[]): void {
    this.#fresh.push(...keys);
  }

  /** Adds the job if the task gets its semaphores, unless the job exists. */
  job(job: PlannedJob): void {
    this.#job = job;
  }

  /** For a key that is a command's argument, since a script must name all that it touches. */
  name(key: string): string {
    this.#indexOf(key);
    return key;
  }

  /** Each entry is JSON. */
  append(list: string, entries: string[]): void {
    for (let from = 0; from < entries.length; from += BATCH) {
      this.command("RPUSH", list, ...entries.slice(from, from + BATCH));
    }
  }

  dueNow(entry: string): void {
    this.command("ZADD", this.#due, 0, entry);
    this.#hasDue = true;
  }

  enter({ key, capacity }: Semaphore): void {
    this.#enter.push([this.#indexOf(key), capacity]);
  }

  /** Makes the next few tasks that are blocked behind this one due in the `run` lane. They stay blocked. */
  wakeWaiters(): void {
    this.#wakesWaiters = true;
  }

  leave({ key, capacity }: Semaphore): void {
    this.#leave.push([this.#indexOf(key), capacity]);
  }

  /** Makes the commit do nothing if the sorted set already has `most` members in this band of scores. */
  requireRoom(key: string, most: number, band = 0): void {
    this.#room.push([this.#indexOf(key), most, band, band + BAND - 1]);
  }

  /** Stores a request's receipt under `key` and with the task. If either has it already, the commit does nothing. */
  receipt(key: string, requestKey: string, receipt: Receipt): void {
    this.#receipt = [this.#indexOf(key), receiptField(requestKey), receipt.fingerprint];
    this.command("SET", key, JSON.stringify(receipt), "PX", RECEIPT_LIFETIME_MS);
  }

  finish(header: Header): PlannedCommit {
    return { plan: this.#asAppend(header) ?? this.#inFull(header), keys: this.#keys, args: this.#arguments };
  }

  /** The short plan, if a writer that Redis knows only adds to one list. The keys are then in the order that it needs. */
  #asAppend({ writer, number, after, expected, revision, before }: Header): object | undefined {
    const [command] = this.#commands;
    const writesOneList = this.#events ? !command : this.#commands.length === 1 && command?.[0] === "RPUSH";
    const others = this.#strings.length + this.#enter.length + this.#leave.length + this.#room.length;
    if (!writesOneList || others > 0 || this.#job || this.#keys.length !== (this.#events ? 3 : 2)) return undefined;
    if (after === 0 || revision !== expected || before !== undefined) return undefined;
    return [this.#keys.length, this.#arguments.length, writer, number, after, expected];
  }

  #inFull({ writer, kind, number, after, expected, revision, task, checkAt, before }: Header): object {
    const [firstString, ...strings] = this.#strings;
    if (firstString !== undefined) this.command("MSET", firstString, ...strings);
    const job = this.#job && this.#finishJob(this.#job);
    const fresh = this.#fresh.map((key) => this.#keys.indexOf(key) + 1).filter((index) => index > 0);
    const [enter, leave] = [this.#enter, this.#leave];
    const semaphores =
      enter.length + leave.length > 0
        ? {
            enter,
            leave,
            wakesWaiters: this.#wakesWaiters,
            due: this.#indexOf(this.#due),
            task,
            checkAt: String(checkAt),
          }
        : undefined;
    return {
      keys: this.#keys.length,
      arguments: this.#arguments.length,
      writer,
      kind,
      number,
      after,
      expected,
      revision,
      before,
      receipt: this.#receipt,
      room: this.#room.length > 0 ? this.#room : undefined,
      events: this.#events,
      commands: this.#commands.length > 0 ? this.#commands : undefined,
      fresh: fresh.length > 0 ? fresh : undefined,
      semaphores,
      job,
    };
  }

  #finishJob({ id, keys, fields }: PlannedJob): number[] {
    const before = this.#arguments.length;
    this.#arguments.push(id);
    for (const [field, value] of Object.entries(fields)) this.#arguments.push(field, String(value));
    if (this.#fresh.length > 0) this.expectAbsent(keys[0]);
    return [...keys.map((key) => this.#indexOf(key)), this.#arguments.length - before];
  }

  /** Lua counts from 1. */
  #indexOf(key: string): number {
    return this.#keys.indexOf(key) + 1 || this.#keys.push(key);
  }
}
