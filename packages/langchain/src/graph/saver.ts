import type { RunnableConfig } from "@langchain/core/runnables";
import {
  BaseCheckpointSaver,
  type Checkpoint,
  type CheckpointMetadata,
  type CheckpointTuple,
  INTERRUPT,
} from "@langchain/langgraph";
import { z } from "zod";
import { Pieces } from "./pieces.ts";
import type { CheckpointRecord, GraphRecord, Stored, WritesRecord } from "./records.ts";

type Write = [channel: string, value: unknown];

/** The contract of a saver: a task's latest write to one of these stands, and of any other write, its first. */
const REPLACEABLE: string[] = ["__resume__", INTERRUPT, "__scheduled__", "__error__"];

const placeSchema = z.object({
  thread_id: z.string(),
  checkpoint_ns: z.string().default(""),
  checkpoint_id: z.string().optional(),
});
const interruptsSchema = z.array(z.object({ id: z.string() }));

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Where a saver's records go. Each method resolves once its record is committed and has come back through `absorb`. */
export interface Recorder {
  checkpoint(record: CheckpointRecord): Promise<void>;
  writes(record: WritesRecord): Promise<void>;
}

/** The checkpoints of one graph in one task. It holds in memory what the task's journal holds, and nothing else. */
export class JournalSaver extends BaseCheckpointSaver {
  /** The interrupts whose node has run since it raised them. Their answers must not be given again. */
  readonly spentInterrupts: Set<string> = new Set();
  readonly #recorder: Recorder;
  readonly #pieces: Pieces = new Pieces();
  /** By namespace and id, oldest first. */
  readonly #checkpoints: Map<string, Map<string, CheckpointRecord>> = new Map();
  /** By checkpoint. */
  readonly #writes: Map<string, WritesRecord[]> = new Map();
  readonly #interruptsByTask: Map<string, string[]> = new Map();
  readonly #writing: Set<Promise<void>> = new Set();

  constructor(recorder: Recorder) {
    super();
    this.#recorder = recorder;
  }

  get isEmpty(): boolean {
    return this.#checkpoints.size === 0;
  }

  absorb({ checkpoint, writes, pause, output }: GraphRecord): void {
    this.#pieces.add((checkpoint?.stored ?? writes?.stored ?? pause?.stored ?? output)?.pieces ?? []);
    if (checkpoint) {
      const known = this.#checkpoints.get(checkpoint.namespace) ?? new Map();
      this.#checkpoints.set(checkpoint.namespace, known.set(checkpoint.checkpointId, checkpoint));
    }
    if (writes) {
      this.#writes.set(writes.checkpointId, [...(this.#writes.get(writes.checkpointId) ?? []), writes]);
      for (const id of this.#interruptsByTask.get(writes.taskId) ?? []) this.spentInterrupts.add(id);
      for (const id of writes.interrupts) this.spentInterrupts.delete(id);
      this.#interruptsByTask.set(writes.taskId, writes.interrupts);
    }
  }

  async store(value: unknown): Promise<Stored> {
    // In a list, so that it is JSON even if it is a byte array.
    const [, bytes] = await this.serde.dumpsTyped([value]);
    return this.#pieces.pack(JSON.parse(new TextDecoder().decode(bytes)));
  }

  async load<Value>({ packed }: Stored): Promise<Value> {
    const [value] = await this.serde.loadsTyped("json", JSON.stringify(this.#pieces.unpack(packed)));
    return value;
  }

  async put(config: RunnableConfig, checkpoint: Checkpoint, metadata: CheckpointMetadata): Promise<RunnableConfig> {
    const place = placeSchema.parse(config.configurable);
    // The checkpoint repeats what the nodes wrote, and can share those pieces once they are committed.
    await Promise.all(this.#writing);
    await this.#recorder.checkpoint({
      namespace: place.checkpoint_ns,
      checkpointId: checkpoint.id,
      parentId: place.checkpoint_id,
      stored: await this.store({ checkpoint, metadata }),
    });
    return { configurable: { ...place, checkpoint_id: checkpoint.id } };
  }

  putWrites(config: RunnableConfig, writes: Write[], taskId: string, taskPath = ""): Promise<void> {
    const { checkpoint_ns: namespace, checkpoint_id: checkpointId = "" } = placeSchema.parse(config.configurable);
    const interrupts = writes
      .flatMap(([channel, value]) => (channel === INTERRUPT ? interruptsSchema.parse(value) : []))
      .map(({ id }) => id);
    const writing: Promise<void> = this.store(writes)
      .then((stored) => this.#recorder.writes({ namespace, checkpointId, taskId, taskPath, interrupts, stored }))
      .finally(() => this.#writing.delete(writing));
    this.#writing.add(writing);
    return writing;
  }

  async getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
    const { checkpoint_id: id } = placeSchema.parse(config.configurable);
    const record = this.#recordsOf(config).findLast(({ checkpointId }) => id === undefined || checkpointId === id);
    return record && this.#tupleOf(config, record);
  }

  async *list(config: RunnableConfig): AsyncGenerator<CheckpointTuple> {
    for (const record of this.#recordsOf(config).reverse()) yield this.#tupleOf(config, record);
  }

  async deleteThread(): Promise<void> {
    throw new Error("A graph's checkpoints are part of its task, and are deleted with it.");
  }

  #recordsOf(config: RunnableConfig): CheckpointRecord[] {
    return [...(this.#checkpoints.get(placeSchema.parse(config.configurable).checkpoint_ns)?.values() ?? [])];
  }

  async #tupleOf(config: RunnableConfig, record: CheckpointRecord): Promise<CheckpointTuple> {
    const place = placeSchema.parse(config.configurable);
    const configOf = (id: string): RunnableConfig => ({ configurable: { ...place, checkpoint_id: id } });
    return {
      ...(await this.load<Pick<CheckpointTuple, "checkpoint" | "metadata">>(record.stored)),
      config: configOf(record.checkpointId),
      parentConfig: record.parentId === undefined ? undefined : configOf(record.parentId),
      pendingWrites: await this.#pendingWrites(record.checkpointId),
    };
  }

  /** In the order in which LangGraph applies them, which a delta channel relies on. */
  async #pendingWrites(checkpointId: string): Promise<[taskId: string, ...Write][]> {
    const records = (this.#writes.get(checkpointId) ?? []).toSorted(
      (a, b) => compare(a.taskPath, b.taskPath) || compare(a.taskId, b.taskId),
    );
    const standing = new Map<string, [string, ...Write]>();
    for (const { taskId, stored } of records) {
      for (const [index, write] of (await this.load<Write[]>(stored)).entries()) {
        const isReplaceable = REPLACEABLE.includes(write[0]);
        const key = `${taskId} ${isReplaceable ? write[0] : index}`;
        if (isReplaceable || !standing.has(key)) standing.set(key, [taskId, ...write]);
      }
    }
    return [...standing.values()];
  }
}
