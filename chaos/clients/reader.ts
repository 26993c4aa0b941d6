import type { StreamResponse } from "../../packages/protocol/src/index.ts";
import { type Frame, fromEvent, isTerminal } from "./seen.ts";
import type { Transport } from "./transport.ts";

export interface Following {
  taskId: string;
  /** Where the events go. After a break it resumes from the last. */
  frames: Frame[];
  /** Start with the task as it stands, and not with its first event. */
  fromSnapshot?: boolean;
  onEvent?(event: StreamResponse): void;
}

/** Reads a task's events up to the terminal one, through any break. */
export async function follow(
  transport: Transport,
  { taskId, frames, fromSnapshot, onEvent }: Following,
): Promise<void> {
  const cursor = (): number | undefined => frames.at(-1)?.id ?? (fromSnapshot ? undefined : 0);
  await transport.stream(
    () => ({ method: "SubscribeToTask", params: { id: taskId }, cursor: cursor() }),
    (id, event) => {
      frames.push(fromEvent(id, event));
      onEvent?.(event);
    },
  );
  if (!isTerminal(frames.at(-1))) throw new Error("A subscription closed cleanly, and its last event is not terminal.");
}
