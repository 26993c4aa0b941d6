import { BAND } from "./task-index.ts";

/** The arguments of one Redis command must fit on Lua's stack. */
const BATCH = 1000;

export interface Gate {
  key: string;
  capacity: number;
}

/** One change's share of the keys and arguments of `commit.lua`. */
export interface PlannedCommit {
  plan: object;
  keys: string[];
  args: string[];
}

interface Header {
  writer: string;
  number: number;
  after: number;
  expected: string;
  revision: string | undefined;
  task: string;
  checkAt: number;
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
  #receipt: number | undefined;
  #hasDue = false;
  #rouses: true | undefined;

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
    this.#commands.push([name, this.#indexOf(key), args.length]);
    for (const argument of args) this.#arguments.push(String(argument));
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

  enter({ key, capacity }: Gate): void {
    this.#enter.push([this.#indexOf(key), capacity]);
  }

  /** Makes the tasks that stand behind this one at its gates due, so that the reconciler looks at them too. */
  rouseLine(): void {
    this.#rouses = true;
  }

  leave({ key, capacity }: Gate): void {
    this.#leave.push([this.#indexOf(key), capacity]);
  }

  /** Makes the commit do nothing if the sorted set already has `most` members in this band of scores. */
  requireRoom(key: string, most: number, band = 0): void {
    this.#room.push([this.#indexOf(key), most, band, band + BAND - 1]);
  }

  /** Stores a receipt, and makes the commit do nothing if one is there already. */
  receipt(key: string, value: string, lifetimeMs: number): void {
    this.#receipt = this.#indexOf(key);
    this.command("SET", key, value, "PX", lifetimeMs);
  }

  finish({ writer, number, after, expected, revision, task, checkAt }: Header): PlannedCommit {
    const [enter, leave] = [this.#enter, this.#leave];
    const gates =
      enter.length + leave.length > 0
        ? { enter, leave, rouses: this.#rouses, due: this.#indexOf(this.#due), task, checkAt: String(checkAt) }
        : undefined;
    const plan = {
      keys: this.#keys.length,
      arguments: this.#arguments.length,
      writer,
      number,
      after,
      expected,
      revision,
      receipt: this.#receipt,
      room: this.#room.length > 0 ? this.#room : undefined,
      events: this.#events,
      commands: this.#commands.length > 0 ? this.#commands : undefined,
      gates,
    };
    return { plan, keys: this.#keys, args: this.#arguments };
  }

  /** Lua counts from 1. */
  #indexOf(key: string): number {
    return this.#keys.indexOf(key) + 1 || this.#keys.push(key);
  }
}
