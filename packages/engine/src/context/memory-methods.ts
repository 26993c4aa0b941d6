import type { Context } from "@longhaul/agent";
import { idSchema, type Message, type Task } from "@longhaul/protocol";
import { z } from "zod";
import { checked, quote } from "../fault.ts";
import type { Frame } from "../frame.ts";
import { MAX_SHARED_VALUE_BYTES } from "../limits.ts";
import type { Replay } from "../replay.ts";
import { decodeValue, encodeValue } from "../values.ts";
import { unnamedEdit, unnamedStep } from "./step-methods.ts";

const turnsSchema = z.strictObject({ limit: z.int().min(1).max(1000).default(20) }).prefault({});

/** What an executor can read beyond its own task. All of it can change between runs, so each reading is a step. */
export function memoryMethods(
  replay: Replay,
  message: Message,
): Pick<Context, "conversation" | "notes" | "referencedTasks"> {
  const { journal } = replay;
  /** The latest value of each key that is set outside a step and is not stored yet. */
  const unstored = new Map<string, { stored: string | undefined }>();

  const readTasks = (
    label: string,
    subject: unknown,
    read: (signal: AbortSignal) => Promise<Task[]>,
  ): Promise<Task[]> =>
    replay.guard(async () => {
      // The step's result is JSON text. Stored tasks have it in that form, so it must not change.
      const step = async (frame: Frame): Promise<string> => JSON.stringify(await read(frame.lifetime.signal));
      return JSON.parse(await unnamedStep(replay, label, step, () => JSON.stringify([subject])));
    });

  return {
    conversation: {
      turns: (options) =>
        readTasks("turns", options, (signal) =>
          replay.host.readTurns(checked(turnsSchema, options, "An option of turns()").limit, signal),
        ),

      get: <Value>(key: string) =>
        unnamedStep(replay, `get ${key}`, async (frame) => {
          const own = frame.attempt?.conversation;
          const known = own?.has(key) ? { stored: own.get(key) } : unstored.get(key);
          const stored = known ? known.stored : await replay.host.readValue(key, frame.lifetime.signal);
          return stored === undefined ? undefined : decodeValue<Value>(stored);
        }),

      set: (key, value) =>
        replay.guard(async (frame) => {
          checked(idSchema, key, "A conversation's key");
          const stored =
            value === undefined
              ? undefined
              : encodeValue(value, `The conversation's key ${quote(key)} was given`, MAX_SHARED_VALUE_BYTES);
          if (frame.attempt) return void frame.attempt.conversation.set(key, stored);
          const latest = { stored };
          if (!frame.lifetime.isLost) unstored.set(key, latest);
          await unnamedEdit(replay, frame, `set ${key}`, (change) => change.conversation.set(key, stored));
          if (unstored.get(key) === latest) unstored.delete(key);
        }),
    },

    notes: () =>
      unnamedStep(replay, "notes", () =>
        journal.notes.map(({ action, note, data, by, at }) => ({ action, note, data, by, at: new Date(at) })),
      ),

    referencedTasks: ({ referenceTaskIds = [] } = message) =>
      readTasks("referenced tasks", referenceTaskIds, (signal) => replay.host.readTasks(referenceTaskIds, signal)),
  };
}
