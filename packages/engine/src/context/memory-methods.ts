import type { Context } from "@longhaul/agent";
import { heldBy } from "@longhaul/blobs";
import { isVisibleTo } from "@longhaul/lifecycle";
import { idSchema, type Message, type Task } from "@longhaul/protocol";
import { outlastOutage } from "@longhaul/store";
import { z } from "zod";
import { checked, quote } from "../fault.ts";
import type { Frame } from "../frame.ts";
import { MAX_SHARED_VALUE_BYTES } from "../limits.ts";
import type { Replay } from "../replay.ts";
import { decodeValue, encodeValue } from "../values.ts";
import { unnamedStep } from "./step-methods.ts";

const turnsSchema = z.strictObject({ limit: z.int().min(1).max(1000).default(20) }).prefault({});

/** What an executor can read beyond its own task. All of it can change between runs, so each reading is a step. */
export function memoryMethods(
  replay: Replay,
  message: Message,
): Pick<Context, "conversation" | "notes" | "referencedTasks"> {
  const { store, head, journal } = replay;
  const patiently = <Result>(frame: Frame, read: () => Promise<Result>): Promise<Result> =>
    outlastOutage(read, frame.lifetime.signal);

  const readTasks = (label: string, findIds: () => Promise<string[]> | string[]): Promise<Task[]> =>
    replay.guard(async () => {
      // As JSON, since callers' data may hold keys that a step's result may not.
      const json = await unnamedStep(replay, label, (frame) =>
        patiently(frame, async () => {
          const records = await Promise.all((await findIds()).map((id) => store.tasks.read(id)));
          const own = records.flatMap((record) => (record && isVisibleTo(record.head, head.owner) ? record : []));
          return JSON.stringify((await store.tasks.snapshots(own)).map((task) => heldBy(task.id, task)));
        }),
      );
      return JSON.parse(json);
    });

  return {
    conversation: {
      turns: (options) =>
        readTasks("turns", () =>
          store.conversations.turnsBefore(head, checked(turnsSchema, options, "An option of turns()").limit),
        ),

      get: <Value>(key: string) =>
        unnamedStep(replay, `get ${key}`, async (frame) => {
          const own = frame.attempt?.conversation;
          const stored = own?.has(key)
            ? own.get(key)
            : await patiently(frame, () => store.conversations.value(head, key));
          return stored === undefined ? undefined : decodeValue<Value>(stored);
        }),

      set: (key, value) =>
        unnamedStep(replay, `set ${key}`, (frame) => {
          checked(idSchema, key, "A conversation's key");
          const stored =
            value === undefined
              ? undefined
              : encodeValue(value, `The conversation's key ${quote(key)} was given`, MAX_SHARED_VALUE_BYTES);
          frame.attempt?.conversation.set(key, stored);
        }),
    },

    notes: () =>
      unnamedStep(replay, "notes", () =>
        journal.notes.map(({ action, note, data, by, at }) => ({ action, note, data, by, at: new Date(at) })),
      ),

    referencedTasks: ({ referenceTaskIds = [] } = message) => readTasks("referenced tasks", () => referenceTaskIds),
  };
}
